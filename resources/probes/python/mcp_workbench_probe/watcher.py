"""A thread that answers requests for stacks through files, so that it needs no signal and no port.

PID.request  appears when stacks are wanted, and is removed once it has been seen
PID.answer   the stacks, as JSON
PID.stall    faulthandler's dump of all threads; empty while the watcher is able to run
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


class StallTimer:
    """It runs without the GIL, so it fires exactly when C code keeps the watcher from restarting it."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.lock = _thread.RLock()
        self.file = None

    def restart(self) -> None:
        with self.lock:
            if self.file is not None:
                faulthandler.dump_traceback_later(STALL_SECONDS, file=self.file)

    def write_to(self, file: "int | None") -> None:
        with self.lock:
            self.file = file
            faulthandler.cancel_dump_traceback_later()
            self.restart()

    def before_fork(self) -> None:
        # A child that inherited a running timer would wait for ever for the timer's thread.
        self.lock.acquire()
        faulthandler.cancel_dump_traceback_later()

    def after_fork(self) -> None:
        self.lock.release()
        self.restart()


class Watcher:
    def __init__(self, exchange: str, timer: StallTimer) -> None:
        self.base = os.path.join(exchange, str(os.getpid()))
        self.stall_file = os.open(self.base + ".stall", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self.timer = timer
        timer.write_to(self.stall_file)

    def watch(self) -> None:
        if hasattr(_signal, "pthread_sigmask"):
            _signal.pthread_sigmask(_signal.SIG_BLOCK, _signal.valid_signals())
        try:
            while True:
                sleep(POLL_SECONDS)
                self.timer.restart()
                if os.path.getsize(self.base + ".stall"):
                    os.truncate(self.base + ".stall", 0)
                if os.path.exists(self.base + ".request"):
                    self.answer()
        except Exception:  # The folder is gone, so nobody is listening.
            self.timer.write_to(None)

    def answer(self) -> None:
        os.unlink(self.base + ".request")
        usual_interval = sys.getswitchinterval()
        sys.setswitchinterval(SNAPSHOT_SWITCH_SECONDS)
        try:
            # Should this import wait on a lock that the server holds, the timer still gives the threads.
            from .snapshot import snapshot_json

            self.timer.write_to(None)
            text = snapshot_json()
        except Exception:
            self.timer.write_to(None)
            faulthandler.dump_traceback(self.stall_file)
            with open(self.base + ".stall", encoding="ascii") as dump:
                text = dump.read()
        finally:
            sys.setswitchinterval(usual_interval)
            self.timer.write_to(self.stall_file)
        with open(self.base + ".partial", "w", encoding="ascii") as partial:
            partial.write(text)
        os.replace(self.base + ".partial", self.base + ".answer")


def start(exchange: str) -> None:
    timer = StallTimer()
    # Unlike a threading.Thread, this one is hidden from the server and never delays its exit.
    _thread.start_new_thread(Watcher(exchange, timer).watch, ())

    def watch_child() -> None:
        sleep(POLL_SECONDS)  # A child that goes on to exec must not be taken for a Python.
        if os.path.isdir(exchange):
            Watcher(exchange, timer).watch()

    def restart_in_child() -> None:
        timer.reset()
        _thread.start_new_thread(watch_child, ())

    atexit.register(timer.write_to, None)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=timer.before_fork, after_in_parent=timer.after_fork, after_in_child=restart_in_child
        )
