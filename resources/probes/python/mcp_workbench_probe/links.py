"""Follows futures from a waiting strand to the tasks and threads that must finish first."""

from __future__ import annotations

import gc
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from types import BuiltinMethodType, FunctionType, MethodType
from typing import NamedTuple

from .objects import field
from .pools import Pools, anyio_pool_awaited
from .strands import Strand, awaited_by_loop
from .waits import Wait, waited_objects


class Dependencies(NamedTuple):
    strands: list[Strand]
    #: Set when its work has not started for lack of a thread.
    pool: Wait | None
    #: Its work is scheduled on these loops, which have not yet got to it.
    loops: list[object]


class Links:
    """gather, wait, shield, task groups and executors all leave a done-callback that refers to the waiter."""

    def __init__(self, strands: list[Strand], futures: list[object]) -> None:
        self._pools = Pools(strands)
        self._runners = {id(strand.handle): strand for strand in strands if strand.handle is not None}
        self._runners.update(self._pools.workers)
        self._feeders: dict[int, list[object]] = defaultdict(list)
        for future in futures:
            for listener in _listeners(future):
                self._feeders[id(listener)].append(future)
        loops = {id(strand.loop): strand.loop for strand in strands}
        self._scheduled = {
            id(referent): loop
            for loop in loops.values()
            for handle in list(field(loop, "_ready") or ())
            for referent in _bound_in(field(handle, "_callback"))
        }

    def dependencies(self, strand: Strand) -> Dependencies:
        found, loops, pool = [], [], anyio_pool_awaited(strand.frames)
        targets = [target for target in _targets(strand) if target is not None]
        seen = set(map(id, targets))
        for target in targets:
            if id(target) in self._runners:
                found.append(self._runners[id(target)])
                continue
            pool = pool or self._pools.queued.get(id(target))
            if id(target) in self._scheduled:
                loops.append(self._scheduled[id(target)])
            for feeder in self._feeders.get(id(target), ()):
                if id(feeder) not in seen:
                    seen.add(id(feeder))
                    targets.append(feeder)
        return Dependencies(list(dict.fromkeys(found)), pool, loops)


def _targets(strand: Strand) -> list[object]:
    if strand.is_parked:
        return [awaited_by_loop(strand)]
    waiters = [f.locals.get("waiter") for f in strand.frames if f.runs("concurrent.", "wait", "as_completed")]
    return [strand.future, *waited_objects(strand.frames), *waiters]


def _listeners(future: object) -> Iterator[object]:
    yield from list(field(future, "_waiters") or ())
    callbacks = [callback for callback, _context in field(future, "_callbacks") or ()]
    for callback in callbacks + list(field(future, "_done_callbacks") or ()):
        yield from _bound_in(callback)


def _bound_in(callback: object) -> list[object]:
    if type(callback) is partial:
        return [*callback.args, *_bound_in(callback.func)]
    if type(callback) in (MethodType, BuiltinMethodType):
        return [callback.__self__]
    if type(callback) is FunctionType:
        return gc.get_referents(*callback.__closure__ or ())
    return []
