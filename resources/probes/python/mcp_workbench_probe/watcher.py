"""A thread that answers requests for stacks through files, so that it needs no port.

PID.request  appears when stacks are wanted, and is removed once it has been seen
PID.answer   the stacks, as JSON
PID.stall    touched while the watcher runs; gets faulthandler's dump when C code keeps the GIL from it
PID.weigh    appears when the size of the live heap is wanted
PID.weight   that size in bytes
"""

import _signal
import _thread
import atexit
import faulthandler
import os
import sys
from time import sleep

POLL_SECONDS = 0.05
STALL_SECONDS = 1.0
# Each spinning thread keeps the GIL for this long whenever the watcher gives it up.
SNAPSHOT_SWITCH_SECONDS = 0.0002


class Watcher:
    def __init__(self, exchange: str) -> None:
        self.base = os.path.join(exchange, str(os.getpid()))
        self.stall_file = os.open(self.base + ".stall", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        # A dump without the GIL can crash a process whose threads are running, so where signals exist it
        # is made only on demand. SIGURG is all but unused, and does nothing to a process that ignores it.
        self.uses_timer = not hasattr(faulthandler, "register")
        if self.uses_timer:
            atexit.register(self.retire_timer)
        else:
            faulthandler.register(_signal.SIGURG, self.stall_file)

    def show_life(self) -> None:
        if self.uses_timer:
            faulthandler.dump_traceback_later(STALL_SECONDS, file=self.stall_file)
        if os.path.getsize(self.base + ".stall"):
            os.truncate(self.base + ".stall", 0)
        os.utime(self.base + ".stall")

    def pause_timer(self) -> None:
        if self.uses_timer:
            faulthandler.cancel_dump_traceback_later()

    def retire_timer(self) -> None:
        self.uses_timer = False
        faulthandler.cancel_dump_traceback_later()

    def watch(self) -> None:
        if hasattr(_signal, "pthread_sigmask"):
            _signal.pthread_sigmask(_signal.SIG_BLOCK, _signal.valid_signals())
        try:
            while True:
                self.show_life()
                if os.path.exists(self.base + ".request"):
                    self.answer()
                if os.path.exists(self.base + ".weigh"):
                    self.weigh()
                sleep(POLL_SECONDS)
        except Exception:  # The folder is gone, so nobody is listening.
            self.pause_timer()

    def answer(self) -> None:
        usual_interval = sys.getswitchinterval()
        sys.setswitchinterval(SNAPSHOT_SWITCH_SECONDS)
        try:
            self.write(".answer", self.stacks())
        finally:
            sys.setswitchinterval(usual_interval)

    def weigh(self) -> None:
        from .live_heap import live_bytes

        os.unlink(self.base + ".weigh")
        self.pause_timer()
        self.write(".weight", str(live_bytes()))

    def write(self, suffix: str, text: str) -> None:
        with open(self.base + ".partial", "w", encoding="ascii") as partial:
            partial.write(text)
        os.replace(self.base + ".partial", self.base + suffix)

    def stacks(self) -> str:
        os.unlink(self.base + ".request")
        try:
            # Should this import wait on a lock that the server holds, the stall dump still gives the threads.
            from .snapshot import snapshot_json

            self.pause_timer()
            return snapshot_json()
        except Exception:
            faulthandler.dump_traceback(self.stall_file)
            with open(self.base + ".stall", encoding="ascii") as dump:
                return dump.read()


def start(exchange: str) -> None:
    # Unlike a threading.Thread, this one is hidden from the server and never delays its exit.
    _thread.start_new_thread(Watcher(exchange).watch, ())

    def watch_child() -> None:
        sleep(POLL_SECONDS)  # A child that goes on to exec must not be taken for a Python.
        if os.path.isdir(exchange):
            Watcher(exchange).watch()

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: _thread.start_new_thread(watch_child, ()))
