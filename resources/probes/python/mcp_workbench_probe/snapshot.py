"""Takes the stacks of this process, in the shape of `stackSchema` in shared/stacks.ts."""

from __future__ import annotations

import gc
import json
import os
from typing import Any

from .chains import Chain, build_chains
from .event_loop import mark_event_loop
from .frames import Frame
from .holds import find_holds
from .idle import mark_idle
from .ownership import own_origins
from .pools import pools_held
from .request_ids import find_queued_request_ids, find_request_id, find_sdk_request_id
from .sampling import trace_threads
from .shutdown import fatal_frames
from .spinning import mark_spinning
from .strands import Strand, find_strands, pending_futures
from .waits import find_wait

# Deep recursion is cut in the middle.
_MAX_FRAMES = 200


def snapshot_json() -> str:
    # A collection here would run the server's finalizers on the probe's thread.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return json.dumps(_stacks())
    finally:
        if was_collecting:
            gc.enable()


def _stacks() -> list[dict[str, Any]]:
    traces, process_share = trace_threads()
    futures = pending_futures()
    strands = find_strands(traces, futures)
    fatal = fatal_frames(strands)
    _mark_own(strands, fatal)
    if any(frame.own for frame in fatal):
        return [_stack_json("Traceback", "crashed", fatal)]
    _mark_requests(strands)
    for strand in strands:
        strand.wait = find_wait(strand.frames, strand.future)
        strand.holds = pools_held(strand.frames) + (find_holds(strand.frames) or [])
    mark_spinning(strands, process_share)
    chains = build_chains(strands, futures)
    mark_idle(chains)
    mark_event_loop(chains, strands)
    return [_chain_json(chain) for chain in chains if _is_worth_showing(chain)]


def _mark_own(strands: list[Strand], fatal: list[Frame]) -> None:
    origins = own_origins(
        [frame.origin for strand in strands if strand.is_main_thread for frame in strand.frames],
        [frame.origin for strand in strands if _is_handler(strand) for frame in strand.frames],
    )
    for frames in (fatal, *(strand.frames for strand in strands)):
        for frame in frames:
            frame.own = frame.origin in origins


def _mark_requests(strands: list[Strand]) -> None:
    workers = [strand for strand in strands if not (strand.is_parked and strand.is_main_thread)]
    if any(frame.module.startswith("mcp.server.") for strand in strands for frame in strand.frames):
        for strand in workers:
            strand.request_id = find_sdk_request_id(strand.frames)
        return
    for strand in workers:
        strand.request_id = find_request_id(strand.frames)
        if strand.request_id is not None:
            strand.queued_request_ids = find_queued_request_ids(strand.frames) or []


def _is_handler(strand: Strand) -> bool:
    if strand.is_main_thread:
        return False
    return any(frame.in_server_framework or frame.runs("anyio.", "run") for frame in strand.frames)


def _is_worth_showing(chain: Chain) -> bool:
    return not (chain.is_idle and chain.root.is_task) or any(frame.own for frame in chain.frames)


def _name(chain: Chain) -> str:
    request = chain.root.request_id
    if request is None:
        return chain.leaf.name
    # The SDK gives every request's task the same name.
    is_handler = chain.leaf is chain.root and chain.leaf.is_task
    return f"Request {request}" if is_handler else f"{chain.leaf.name} for request {request}"


def _activity(chain: Chain) -> str:
    if chain.is_idle:
        return "idle"
    if chain.leaf.is_spinning:
        return "spinning"
    return "blocked" if chain.leaf.trace or chain.on_event_loop else "awaiting"


def _chain_json(chain: Chain) -> dict[str, Any]:
    stack = _stack_json(_name(chain), _activity(chain), chain.frames)
    stack.update(
        on_event_loop=chain.on_event_loop,
        request_ids=chain.request_ids,
        holds=[hold.to_json() for hold in chain.holds],
        in_cycle=chain.in_cycle,
    )
    if chain.wait:
        stack["waits_for"] = chain.wait.to_json()
    return stack


def _stack_json(name: str, activity: str, frames: list[Frame]) -> dict[str, Any]:
    shown = [frame for frame in reversed(frames) if not frame.file.startswith("<frozen importlib")]
    del shown[_MAX_FRAMES // 2 : -_MAX_FRAMES // 2]
    return {
        "pid": os.getpid(),
        "runtime": "python",
        "name": name,
        "activity": activity,
        "frames": [{"file": f.file, "line": f.line, "function": f.function, "own": f.own} for f in shown],
    }
