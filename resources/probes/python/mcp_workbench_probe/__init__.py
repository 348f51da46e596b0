"""Reports where the threads and tasks of an unchanged Python server are stuck.

Only `watcher` and `exits` load at start-up. `snapshot` and the rest load when stacks are first asked for.
"""
