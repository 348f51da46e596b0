"""Finds the chain that keeps the server from answering anything."""

from __future__ import annotations

from .chains import Chain
from .strands import Strand


def mark_event_loop(chains: list[Chain], strands: list[Strand]) -> None:
    loops = _serving_loops(strands)
    blockers = []
    for chain in list(chains):
        depth = next((i for i, strand in enumerate(chain.strands) if _stops_server(strand, loops)), None)
        if depth is None or chain.is_idle:
            continue
        blocker = chain
        if not _is_worse_than_blocking(chain) and any(
            f.own for s in chain.strands[depth + 1 :] for f in s.frames
        ):
            blocker = Chain(chain.strands[: depth + 1], chain.in_cycle)
            chains.insert(0, blocker)
            chain.request_ids = []
        blocker.on_event_loop = True
        blockers.append(blocker)

    if blockers:
        # The other requests are wherever they happened to be when the loop stopped.
        for chain in chains:
            if not chain.on_event_loop and id(chain.root.loop) in loops:
                blockers[0].request_ids += chain.request_ids
                chain.request_ids = []
        blockers[0].request_ids = list(dict.fromkeys(blockers[0].request_ids))


def _serving_loops(strands: list[Strand]) -> set[int]:
    tasks = [strand for strand in strands if strand.is_task]
    serving = [task for task in tasks if any(frame.in_server_framework for frame in task.frames)]
    return {id(task.loop) for task in serving or [task for task in tasks if task.request_id is not None]}


def _stops_server(strand: Strand, loops: set[int]) -> bool:
    if loops:
        return strand.blocks_loop and id(strand.loop) in loops
    # Without asyncio, a request on the main thread keeps the next from being read.
    return strand.is_main_thread and strand.request_id is not None


def _is_worse_than_blocking(chain: Chain) -> bool:
    """Waiting on the loop for other work is itself the fault, unless that work is deadlocked or spins."""
    return chain.leaf.is_spinning or (chain.wait is not None and chain.wait.kind == "lock")
