"""Watches all threads for a moment, to tell those that run from those that wait."""

from __future__ import annotations

import _thread
import dis
import sys
import time
from collections import Counter
from types import FrameType
from typing import NamedTuple

from .frames import Frame
from .objects import field

PROCESS_ENTRY = ("multiprocessing.process", "_bootstrap")

_SAMPLES = 8
_PAUSE_SECONDS = 0.01
_JUMPS = frozenset(code for name, code in dis.opmap.items() if "JUMP" in name)


class Position(NamedTuple):
    frame: FrameType
    offset: int
    line: int


class ThreadTrace:
    """The samples of one thread. Each lists its frames from the outermost in."""

    def __init__(
        self, ident: int, thread: object, samples: list[list[Position]], cpu_share: float | None
    ) -> None:
        self.ident, self.thread, self.samples = ident, thread, samples
        #: The part of one core that it used, where the system tells.
        self.cpu_share = cpu_share
        places = [(id(sample[-1].frame.f_code), sample[-1].offset) for sample in samples]
        usual_place, times_there = Counter(places).most_common(1)[0]
        usual = next(sample for sample, place in zip(samples[::-1], places[::-1]) if place == usual_place)
        self.frames = [Frame(*position) for position in usual]
        #: How many of the outer frames never returned.
        self.steady_depth = 0
        for level in zip(*samples):
            if any(position.frame is not level[0].frame for position in level):
                break
            self.steady_depth += 1
        # A thread can wait only inside a call, so one that is seen at a jump is running.
        self.runs_bytecode = times_there < len(samples) - 1 or _is_at_jump(self.frames[-1])

    def lines_at(self, depth: int) -> set[int]:
        return {sample[depth].line for sample in self.samples}


def trace_threads() -> tuple[list[ThreadTrace], float]:
    """A trace of each other thread, and the part of one core that they used together."""
    threads = dict(field(sys.modules.get("threading"), "_active") or {})
    cpu_before = {ident: _cpu_seconds(thread) for ident, thread in threads.items()}
    started, others_before = time.monotonic(), time.process_time() - time.thread_time()
    samples = []
    for _ in range(_SAMPLES):
        time.sleep(_PAUSE_SECONDS)
        samples.append({ident: _positions(frame) for ident, frame in sys._current_frames().items()})
    elapsed = time.monotonic() - started
    traces = []
    for ident in samples[-1]:
        if ident != _thread.get_ident():
            before, after = cpu_before.get(ident), _cpu_seconds(threads.get(ident))
            share = None if before is None or after is None else (after - before) / elapsed
            traces.append(
                ThreadTrace(ident, threads.get(ident), [s[ident] for s in samples if ident in s], share)
            )
    return traces, (time.process_time() - time.thread_time() - others_before) / elapsed


def _positions(frame: FrameType | None) -> list[Position]:
    positions = []
    while frame is not None:
        positions.append(Position(frame, frame.f_lasti, frame.f_lineno or frame.f_code.co_firstlineno))
        # Above a worker process's entry are the frames that its parent had when it forked.
        is_entry = (frame.f_globals.get("__name__"), frame.f_code.co_name) == PROCESS_ENTRY
        frame = None if is_entry else frame.f_back
    return positions[::-1]


def _is_at_jump(frame: Frame) -> bool:
    return frame.offset >= 0 and frame.code.co_code[frame.offset] in _JUMPS


def _cpu_seconds(thread: object) -> float | None:
    native_id = field(thread, "_native_id")
    if sys.platform != "linux" or native_id is None:
        return None
    try:
        # The kernel's clock id for a thread. pthread_getcpuclockid would crash on one that has just ended.
        return time.clock_gettime(~native_id << 3 | 6)
    except OSError:
        return None
