"""Records where the process last started a child that shares its stdin, in PID.child, as JSON."""

import os
import sys
import time

_STARTS = frozenset(("subprocess.Popen", "os.system"))
_INHERITED = (-1, 0)


def record(exchange: str) -> None:
    def on_event(event: str, _: tuple) -> None:
        if event not in _STARTS:
            return
        try:
            frame = sys._getframe(1)
            # The event does not say what the child's stdin is, but the method of Popen that raises it does.
            if event == "os.system" or frame.f_locals.get("p2cread") in _INHERITED:
                _write(os.path.join(exchange, str(os.getpid())), frame)
        except Exception:  # An error here would keep the child from starting.
            pass

    sys.addaudithook(on_event)


def _write(base: str, frame) -> None:
    import json

    frames = []
    while frame:
        code = frame.f_code
        frames.append({"file": code.co_filename, "line": frame.f_lineno, "function": code.co_name})
        frame = frame.f_back
    with open(base + ".child-partial", "w", encoding="ascii") as partial:
        json.dump({"at": time.time() * 1000, "frames": frames}, partial)
    os.replace(base + ".child-partial", base + ".child")
