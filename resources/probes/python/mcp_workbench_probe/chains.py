"""Joins strands that wait for each other into chains, each from a request to where it is stuck."""

from __future__ import annotations

from collections.abc import Iterator

from .handoffs import Handoffs
from .links import Dependencies, Links
from .strands import Strand
from .waits import find_wait

# A request that fans out widely is well explained by its first branches.
_MAX_BRANCHES = 50


class Chain:
    def __init__(self, strands: list[Strand], in_cycle: bool) -> None:
        self.strands, self.in_cycle = strands, in_cycle
        self.root, self.leaf = strands[0], strands[-1]
        self.frames = [frame for strand in strands for frame in strand.frames]
        self.holds = list({id(hold.target): hold for strand in strands for hold in strand.holds}.values())
        self.request_ids = [] if self.root.request_id is None else [self.root.request_id]
        self.request_ids += self.root.queued_request_ids
        self.on_event_loop = False
        self.is_idle = False
        self.wait = None if self.leaf.is_spinning else self.leaf.wait
        if len(strands) > 1 and not self.leaf.is_spinning and not any(f.own for f in self.leaf.frames):
            self.wait = find_wait(self.frames, self.leaf.future)


def build_chains(strands: list[Strand], futures: list[object]) -> list[Chain]:
    links, handoffs = Links(strands, futures), Handoffs(strands)
    needs = {strand: links.dependencies(strand) for strand in strands}
    next_strands = {
        strand: [] if strand.is_spinning else needs[strand].strands or handoffs.signallers(strand)
        for strand in strands
    }
    reached: set[tuple[Strand, object]] = set()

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
                yield _finish(path, needs[path[-1]], in_cycle)
        reached.update((strand, request) for strand in visited for request in (None, root.request_id))

    awaited = {strand for onward in next_strands.values() for strand in onward}
    chains: list[Chain] = []
    # A strand that another waits for starts a chain only if it has its own request, or is in a cycle.
    for strand in sorted(strands, key=lambda each: (each.request_id is None, each in awaited)):
        if (strand, strand.request_id) not in reached:
            chains += chains_from(strand)
    return chains


def _finish(path: list[Strand], needs: Dependencies, in_cycle: bool) -> Chain:
    starves_itself = any(loop is strand.loop for loop in needs.loops for strand in path if strand.blocks_loop)
    chain = Chain(path, in_cycle or starves_itself)
    chain.wait = needs.pool or chain.wait
    return chain
