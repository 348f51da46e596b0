"""Marks the strands that burn CPU, and moves each to the loop that it cannot leave."""

from __future__ import annotations

import ast

from .frames import Frame
from .strands import Strand

# Shares of one core. They are low because threads share the GIL, and the machine may be busy.
_ANY_WORK = 0.01
_BUSY = 0.25


def mark_spinning(strands: list[Strand], process_share: float) -> None:
    running = [strand for strand in strands if strand.trace and not strand.is_parked]
    explained = any(strand.trace.runs_bytecode for strand in running)
    for strand in running:
        share = strand.trace.cpu_share
        if share is None and not explained and strand.wait is None and any(f.own for f in strand.frames):
            share = process_share if process_share > _BUSY else 0
        strand.is_spinning = _burns_cpu(strand, share or 0)

    blocked_loops = {id(strand.loop) for strand in running}
    for strand in strands:
        if strand.is_task and id(strand.loop) not in blocked_loops and _only_yields(strand):
            strand.is_spinning = True

    spinners = [strand for strand in running if strand.is_spinning]
    loops = {strand: _endless_loop(strand) for strand in spinners}
    # One long call into C is best shown at its own line, unless some thread was seen to go round the loop.
    turning = {loops[strand] for strand in spinners if strand.trace.runs_bytecode}
    for strand, loop in loops.items():
        if loop is not None and loop in turning:
            last = strand.frames[-1]
            strand.frames[-1] = Frame(last.raw, -1, loop.lineno)
            strand.frames[-1].own = True


def _burns_cpu(strand: Strand, share: float) -> bool:
    if strand.wait is None:
        return strand.trace.runs_bytecode or share > _ANY_WORK
    return share > _BUSY


def _only_yields(task: Strand) -> bool:
    """`await asyncio.sleep(0)` leaves a task ready to run again at once."""
    return task.future is None and bool(task.frames) and task.frames[-1].runs("asyncio.", "__sleep0")


def _endless_loop(strand: Strand) -> ast.AST | None:
    """Drops the frames that come and go, and finds the loop in the deepest one that stays."""
    trace = strand.trace
    passing = len(trace.frames) - trace.steady_depth
    if 0 < passing < len(strand.frames):
        strand.frames = strand.frames[:-passing]
    if not strand.frames[-1].own or not trace.steady_depth:
        return None
    lines = trace.lines_at(trace.steady_depth - 1)
    around = [
        loop
        for loop in strand.frames[-1].site.loops
        if loop.lineno <= min(lines) and max(lines) <= loop.end_lineno
    ]
    whiles = [loop for loop in around if isinstance(loop, ast.While)]
    return (whiles or around or [None])[-1]
