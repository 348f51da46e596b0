"""Reads the jobs that wait in a queue."""

from __future__ import annotations

import ast
import gc
from collections.abc import Iterator

from .frames import Frame
from .objects import field, fields, is_a, wait_kind
from .scope import Scope


def items_in(queue: object) -> list[object]:
    if not is_a(queue, "_queue.SimpleQueue"):
        return list(field(queue, "_queue") or field(queue, "queue") or ())
    # It shows its items to the garbage collector alone: in a list, or from Python 3.13 on directly.
    referents = [each for each in gc.get_referents(queue) if each is not type(queue)]
    return [item for each in referents for item in (list(each) if type(each) is list else [each])]


def jobs_behind(frame: Frame) -> Iterator[object]:
    """The jobs, and their parts, still in the queue from which this frame took its current one."""
    for queue in _queues_read_by(frame):
        for job in items_in(queue):
            yield job
            parts = _parts_of(job)
            for part in parts:
                yield part
                parts += part if type(part) is tuple else ()


def _queues_read_by(frame: Frame) -> list[object]:
    if frame.runs("concurrent.futures.thread", "_worker"):
        return [frame.locals.get("work_queue")]
    if not frame.own or not frame.site.loops:
        return []
    reads = (node for node in frame.site.passed if isinstance(node, ast.Attribute) and node.attr == "get")
    receivers = (Scope.of(frame).value(node.value) for node in reads)
    return [receiver for receiver in receivers if wait_kind(receiver) == "queue"]


def _parts_of(job: object) -> list[object]:
    return list(job if type(job) in (tuple, list) else (job if type(job) is dict else fields(job)).values())
