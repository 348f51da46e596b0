"""Joins strands that wait for each other into chains, each from a request to where it is stuck."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from .frames import Frame
from .handoffs import Handoffs
from .holds import find_holds
from .links import Links, awaited_future
from .pools import pools_held
from .strands import Strand
from .waits import Wait, find_wait

# A request that fans out widely is well explained by its first branches.
_MAX_BRANCHES = 50


class Chain:
    def __init__(self, strands: list[Strand], wait: Wait | None, holds: list[Wait], in_cycle: bool) -> None:
        self.strands, self.wait, self.holds, self.in_cycle = strands, wait, holds, in_cycle
        self.root, self.leaf = strands[0], strands[-1]
        self.frames = _frames_of(strands)
        self.request_ids = [] if self.root.request_id is None else [self.root.request_id]
        self.on_event_loop = False
        self.is_idle = False


def build_chains(waits: dict[Strand, Wait | None], futures: list[object]) -> list[Chain]:
    strands = list(waits)
    links, handoffs = Links(strands, futures), Handoffs(waits)
    needs = {strand: links.dependencies(strand) for strand in strands}
    next_strands = {
        strand: []
        if strand.is_spinning
        else needs[strand].strands or handoffs.signallers(strand, waits[strand])
        for strand in strands
    }
    reached: set[tuple[Strand, object]] = set()

    @cache
    def holds_of(strand: Strand) -> list[Wait]:
        return pools_held(strand.frames) + (find_holds(strand.frames) or [])

    def finish(path: list[Strand], in_cycle: bool) -> Chain:
        leaf = path[-1]
        wait = waits[leaf]
        if len(path) > 1 and not any(frame.own for frame in leaf.frames):
            wait = find_wait(_frames_of(path), awaited_future(leaf))
        occupied_loops = [strand.loop for strand in path if strand.trace and not strand.is_parked]
        starves_itself = any(loop is occupied for loop in needs[leaf].loops for occupied in occupied_loops)
        holds = {id(hold.target): hold for strand in path for hold in holds_of(strand)}
        wait = None if leaf.is_spinning else needs[leaf].pool or wait
        return Chain(path, wait, list(holds.values()), in_cycle or starves_itself)

    def chains_from(root: Strand) -> Iterator[Chain]:
        paths, visited, branches = [[root]], {root}, 0
        while paths and branches < _MAX_BRANCHES:
            path = paths.pop()
            onward = next_strands[path[-1]]
            fresh = [strand for strand in onward if strand not in visited]
            visited.update(fresh)
            paths += [[*path, strand] for strand in reversed(fresh)]
            in_cycle = any(strand in path for strand in onward)
            if not onward or in_cycle:
                branches += 1
                yield finish(path, in_cycle)
        reached.update((strand, request) for strand in visited for request in (None, root.request_id))

    awaited = {strand for onward in next_strands.values() for strand in onward}
    chains: list[Chain] = []
    # A strand that another waits for starts a chain only if it has its own request, or is in a cycle.
    for strand in sorted(strands, key=lambda each: (each.request_id is None, each in awaited)):
        if (strand, strand.request_id) not in reached:
            chains += chains_from(strand)
    return chains


def _frames_of(strands: list[Strand]) -> list[Frame]:
    return [frame for strand in strands for frame in strand.frames]
