"""Takes the stacks of this process, in the shape of `stackSchema` in shared/stacks.ts."""

from __future__ import annotations

import json
import os
from typing import Any

from .chains import Chain, build_chains
from .frames import Frame
from .links import awaited_future
from .ownership import own_origins
from .request_ids import find_request_id
from .roles import mark_event_loop, mark_idle
from .sampling import trace_threads
from .spinning import mark_spinning
from .strands import Strand, find_strands, pending_futures
from .waits import find_wait

# Deep recursion is cut in the middle.
_MAX_FRAMES = 200


def snapshot_json() -> str:
    traces, process_share = trace_threads()
    futures = pending_futures()
    strands = find_strands(traces, futures)
    _mark_own(strands)
    for strand in strands:
        strand.request_id = (
            None if strand.is_parked and strand.is_main_thread else find_request_id(strand.frames)
        )
    waits = {strand: find_wait(strand.frames, awaited_future(strand)) for strand in strands}
    mark_spinning(waits, process_share)
    chains = build_chains(waits, futures)
    mark_idle(chains)
    mark_event_loop(chains, strands)
    return json.dumps([_stack_json(chain) for chain in chains if _is_worth_showing(chain)])


def _mark_own(strands: list[Strand]) -> None:
    origins = own_origins(
        [frame.origin for strand in strands if strand.is_main_thread for frame in strand.frames],
        [frame.origin for strand in strands if _is_handler(strand) for frame in strand.frames],
    )
    for strand in strands:
        for frame in strand.frames:
            frame.own = frame.origin in origins


def _is_handler(strand: Strand) -> bool:
    if strand.is_main_thread:
        return False
    return any(frame.in_server_framework or frame.runs("anyio.", "run") for frame in strand.frames)


def _is_worth_showing(chain: Chain) -> bool:
    return not (chain.is_idle and chain.root.is_task) or any(frame.own for frame in chain.frames)


def _activity(chain: Chain) -> str:
    if chain.is_idle:
        return "idle"
    if chain.leaf.is_spinning:
        return "spinning"
    return "blocked" if chain.leaf.trace or chain.on_event_loop else "awaiting"


def _stack_json(chain: Chain) -> dict[str, Any]:
    frames = [frame for frame in reversed(chain.frames) if not frame.file.startswith("<frozen importlib")]
    del frames[_MAX_FRAMES // 2 : -_MAX_FRAMES // 2]
    stack = {
        "pid": os.getpid(),
        "runtime": "python",
        "name": chain.leaf.name,
        "activity": _activity(chain),
        "on_event_loop": chain.on_event_loop,
        "frames": [_frame_json(frame) for frame in frames],
        "request_ids": chain.request_ids,
        "holds": [hold.to_json() for hold in chain.holds],
        "in_cycle": chain.in_cycle,
    }
    if chain.wait:
        stack["waits_for"] = chain.wait.to_json()
    return stack


def _frame_json(frame: Frame) -> dict[str, Any]:
    return {"file": frame.file, "line": frame.line, "function": frame.function, "own": frame.own}
