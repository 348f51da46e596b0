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


class Watcher:
    def __init__(self, exchange: str) -> None:
        self.base = os.path.join(exchange, str(os.getpid()))
        self.stall_file = os.open(self.base + ".stall", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self.timer_lock = _thread.RLock()
        self.timer_wanted = True
        self.restart_timer()
        # Unlike a threading.Thread, this one is hidden from the server and never delays its exit.
        _thread.start_new_thread(self.watch, ())

    def restart_timer(self) -> None:
        """The timer runs without the GIL, so it fires exactly when C code keeps this thread from running."""
        with self.timer_lock:
            if self.timer_wanted:
                faulthandler.dump_traceback_later(STALL_SECONDS, file=self.stall_file)

    def stop_timer(self) -> None:
        with self.timer_lock:
            self.timer_wanted = False
            faulthandler.cancel_dump_traceback_later()

    def resume_timer(self) -> None:
        self.timer_wanted = True
        self.restart_timer()

    def watch(self) -> None:
        if hasattr(_signal, "pthread_sigmask"):
            _signal.pthread_sigmask(_signal.SIG_BLOCK, _signal.valid_signals())
        try:
            while True:
                sleep(POLL_SECONDS)
                self.restart_timer()
                if os.path.getsize(self.base + ".stall"):
                    os.truncate(self.base + ".stall", 0)
                if os.path.exists(self.base + ".request"):
                    self.answer()
        except Exception:  # The folder is gone, so nobody is listening.
            self.stop_timer()

    def answer(self) -> None:
        os.unlink(self.base + ".request")
        usual_interval = sys.getswitchinterval()
        sys.setswitchinterval(SNAPSHOT_SWITCH_SECONDS)
        try:
            # Should this import wait on a lock that the server holds, the timer still gives the threads.
            from .snapshot import snapshot_json

            self.stop_timer()
            text = snapshot_json()
        except Exception:
            self.stop_timer()
            faulthandler.dump_traceback(self.stall_file)
            with open(self.base + ".stall", encoding="ascii") as dump:
                text = dump.read()
        finally:
            sys.setswitchinterval(usual_interval)
            self.resume_timer()
        with open(self.base + ".partial", "w", encoding="ascii") as partial:
            partial.write(text)
        os.replace(self.base + ".partial", self.base + ".answer")


def start(exchange: str) -> None:
    watcher = Watcher(exchange)

    def restart_in_child() -> None:
        nonlocal watcher
        watcher.timer_lock = _thread.RLock()
        try:
            watcher = Watcher(exchange)
        except (OSError, RuntimeError):
            pass

    atexit.register(lambda: watcher.stop_timer())
    if hasattr(os, "register_at_fork"):
        # A child that inherited a running timer would wait for ever for the timer's thread.
        os.register_at_fork(
            before=lambda: watcher.stop_timer(),
            after_in_parent=lambda: watcher.resume_timer(),
            after_in_child=restart_in_child,
        )
