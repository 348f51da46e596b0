"""Knows which worker thread runs which future, and which work waits for a free worker."""

from __future__ import annotations

from functools import partial
from types import FunctionType, MethodType

from .backlog import items_in
from .frames import Frame
from .objects import field
from .strands import Strand
from .waits import Wait


class Pools:
    def __init__(self, strands: list[Strand]) -> None:
        #: By the id of a future, the strand that works on it.
        self.workers: dict[int, Strand] = {}
        #: By the id of a future, the pool in whose queue, or in whose other process, it waits.
        self.queued: dict[int, Wait] = {}
        self._queues: set[int] = set()
        for strand in strands:
            for frame in strand.frames:
                if frame.runs("concurrent.futures.thread", "_worker"):
                    self._note_queue(frame.locals.get("work_queue"))
                elif frame.runs("concurrent.futures.thread", "run") and field(
                    frame.locals.get("self"), "future"
                ):
                    self.workers[id(frame.locals["self"].future)] = strand
                elif frame.runs("concurrent.futures.process", "run"):
                    self._note_processes(frame.locals.get("self"))
                elif frame.runs("anyio.", "run", "_call_func") and "future" in frame.locals:
                    self.workers[id(frame.locals["future"])] = strand

    def _note_queue(self, queue: object) -> None:
        if id(queue) in self._queues:
            return
        self._queues.add(id(queue))
        for item in items_in(queue):
            if field(item, "future") is not None:
                self.queued[id(field(item, "future"))] = Wait("thread-pool", target=queue)

    def _note_processes(self, manager: object) -> None:
        for item in list((field(manager, "pending_work_items") or {}).values()):
            self.queued[id(field(item, "future"))] = Wait("child-process", _job_name(item))


def _job_name(item: object) -> str | None:
    job = field(item, "fn")
    job = job.func if type(job) is partial else job
    job = job.__func__ if type(job) is MethodType else job
    return job.__code__.co_name if type(job) is FunctionType else None


def pools_held(frames: list[Frame]) -> list[Wait]:
    held = []
    for frame, callee in zip(frames, [*frames[1:], None]):
        if frame.runs("concurrent.futures.thread", "_worker") and callee:
            held.append(Wait("thread-pool", target=frame.locals.get("work_queue")))
        elif _asks_anyio_for_thread(frame) and "future" in frame.locals:
            held.append(_anyio_pool(frame))
    return held


def anyio_pool_awaited(frames: list[Frame]) -> Wait | None:
    waiting = (frame for frame in frames if _asks_anyio_for_thread(frame) and "future" not in frame.locals)
    return next(map(_anyio_pool, waiting), None)


def _asks_anyio_for_thread(frame: Frame) -> bool:
    return frame.runs("anyio.", "run_sync_in_worker_thread")


def _anyio_pool(frame: Frame) -> Wait:
    # The default limiter is in no variable, so the function that uses it stands for it.
    return Wait("thread-pool", target=frame.locals.get("limiter") or frame.code)
