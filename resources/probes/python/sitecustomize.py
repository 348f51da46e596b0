"""Python runs this file at start-up, because its folder is first on PYTHONPATH.

Every Python that the server starts runs it too, so it keeps to syntax that all versions accept.
"""

import os
import sys


def _start_probe(folder):
    try:
        from mcp_workbench_probe import children, exits, watcher

        exchange = os.path.join(folder, "processes")
        watcher.start(exchange)
        exits.record(exchange)
        children.record(exchange)
    except Exception:  # The server must run with or without its probe.
        pass


def _run_hidden_sitecustomize(folder):
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]
    this_module = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize  # noqa: F401
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this_module)


_folder = os.path.dirname(os.path.abspath(__file__))
if sys.version_info >= (3, 9) and "mcp_workbench_probe" not in sys.modules:
    _start_probe(_folder)
_run_hidden_sitecustomize(_folder)
