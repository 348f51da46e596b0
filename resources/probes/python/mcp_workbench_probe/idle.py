"""Decides which chains only wait for work, so that healthy background work is never blamed."""

from __future__ import annotations

from collections import defaultdict

from .chains import Chain
from .frames import split_at_own
from .handoffs import is_between_rounds
from .waits import reads_stdin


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
    if any(f.in_server_framework or f.runs("trio.", "run") for f in called) or reads_stdin(chain.frames):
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
    wants_lock = chain.wait is not None and chain.wait.kind in ("lock", "semaphore", "thread-pool")
    return chain.leaf.is_spinning or chain.in_cycle or wants_lock or chain.leaf.blocks_loop


def _restfulness(chain: Chain) -> int:
    if _is_contending(chain) or not is_between_rounds(chain.frames, chain.wait):
        return 0
    return {"io": 0, "sleep": 2}.get(chain.wait.kind, 1)
