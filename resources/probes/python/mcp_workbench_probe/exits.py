"""Records where the process ended, in PID.exit: stacks in faulthandler's format, likeliest cause first."""

import atexit
import faulthandler
import os
import sys

ORDERLY_EXIT = "Orderly exit\n"

_last_exit = None


def ending_error() -> "BaseException | None":
    """What is ending the process, if it is ending: an uncaught error or the last `sys.exit`."""
    return getattr(sys, "last_value", _last_exit)


def record(exchange: str) -> None:
    pid = os.getpid()
    path = os.path.join(exchange, f"{pid}.exit")
    exit_file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    if not faulthandler.is_enabled():
        faulthandler.enable(exit_file, all_threads=False)
    real_exit, real_hard_exit = sys.exit, os._exit

    def exit(status: object = None, /) -> None:
        global _last_exit
        try:
            real_exit(status)
        except SystemExit as error:
            _last_exit = error
            raise

    def _exit(status: int) -> None:
        if os.getpid() == pid:  # This is how every forked child ends.
            faulthandler.dump_traceback(exit_file, all_threads=False)
        real_hard_exit(status)

    def write_last_error() -> None:
        try:
            error = ending_error()
            text = ORDERLY_EXIT
            if error is not None:
                from .errors import format_stacks

                text += format_stacks(error)
            if os.getpid() == pid:
                with open(path, "a", encoding="ascii", errors="backslashreplace") as file:
                    file.write(text)
        except Exception:  # An error here would be printed as the server's own.
            pass

    # Pickle finds a function by these names, as when one is sent to a process pool.
    exit.__module__, exit.__qualname__ = "sys", "exit"
    _exit.__module__, _exit.__qualname__ = "os", "_exit"
    sys.exit, os._exit = exit, _exit
    atexit.register(write_last_error)
