"""Decides which chains block the event loop, and which only wait for work."""

from __future__ import annotations

from collections import defaultdict

from .chains import Chain
from .frames import split_at_own
from .handoffs import is_between_rounds
from .strands import Strand
from .waits import reads_stdin


def mark_event_loop(chains: list[Chain], strands: list[Strand]) -> None:
    tasks = [strand for strand in strands if strand.is_task]
    serving = [task for task in tasks if any(frame.in_server_framework for frame in task.frames)]
    serving_loops = {id(task.loop) for task in serving or [t for t in tasks if t.request_id is not None]}

    def occupies_loop(strand: Strand, chain: Chain) -> bool:
        if strand.trace is None:
            return False
        if serving_loops:
            return id(strand.loop) in serving_loops and not strand.is_parked
        # Without asyncio, a request on the main thread keeps the next from being read.
        return strand.is_main_thread and bool(chain.request_ids)

    for chain in chains:
        chain.on_event_loop = not chain.is_idle and any(
            occupies_loop(strand, chain) for strand in chain.strands
        )

    blockers = [chain for chain in chains if chain.on_event_loop]
    if blockers and serving_loops:
        # The other requests are wherever they happened to be when the loop stopped.
        blocker = next((chain for chain in blockers if chain.request_ids), blockers[0])
        for chain in chains:
            if not chain.on_event_loop and id(chain.root.loop) in serving_loops:
                blocker.request_ids += chain.request_ids
                chain.request_ids = []
        blocker.request_ids = list(dict.fromkeys(blocker.request_ids))


def mark_idle(chains: list[Chain]) -> None:
    by_root = defaultdict(list)
    for chain in chains:
        chain.is_idle = not chain.request_ids and _waits_for_work(chain)
        by_root[chain.root].append(chain)

    for branches in by_root.values():
        # A task that reports progress beside a stuck sibling is not what holds up their parent.
        least = min(map(_restfulness, branches))
        for chain in branches:
            if _restfulness(chain) > least:
                chain.is_idle, chain.request_ids = True, []

    if any(not chain.is_idle and _is_foreground(chain) for chain in chains):
        for chain in chains:
            if not _is_foreground(chain) and not _is_contending(chain):
                chain.is_idle = True


def _waits_for_work(chain: Chain) -> bool:
    own, called = split_at_own(chain.frames)
    if own is None or chain.leaf.is_parked:
        return not chain.leaf.is_spinning
    if _is_contending(chain):
        return False
    if any(frame.in_server_framework for frame in called) or reads_stdin(chain.frames):
        return True
    if _is_foreground(
        chain
    ):  # Start-up code that polls is stuck, though a heartbeat that does the same is not.
        return is_between_rounds(chain.frames, chain.wait) and chain.wait.kind in ("queue", "io")
    return is_between_rounds(chain.frames, chain.wait)


def _is_foreground(chain: Chain) -> bool:
    """It serves a request, or is the start-up code that must finish before any can be served."""
    return (
        bool(chain.request_ids)
        or chain.root.is_main_thread
        or any(f.in_server_framework for f in chain.frames)
    )


def _is_contending(chain: Chain) -> bool:
    blocks_loop = chain.leaf.loop is not None and chain.leaf.trace is not None and not chain.leaf.is_parked
    wants_lock = chain.wait is not None and chain.wait.kind in ("lock", "semaphore", "thread-pool")
    return chain.leaf.is_spinning or chain.in_cycle or wants_lock or blocks_loop


def _restfulness(chain: Chain) -> int:
    if _is_contending(chain) or not is_between_rounds(chain.frames, chain.wait):
        return 0
    return {"io": 0, "sleep": 2}.get(chain.wait.kind, 1)
