"""Links a strand that waits on an event, queue or bare future to the one whose code would signal it."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from .backlog import jobs_behind
from .frames import Frame, split_at_own
from .objects import wait_kind
from .scope import Scope
from .strands import Strand
from .waits import Wait

_PASSIVE_KINDS = ("sleep", "event", "queue", "promise")
_SIGNALS = ("set", "set_result", "put", "put_nowait", "notify", "notify_all", "send", "task_done")


class Handoffs:
    def __init__(self, strands: list[Strand]) -> None:
        self._signallers: dict[int, Strand] = {}
        for strand in strands:
            for target in _will_signal(strand):
                if strand.wait is None or strand.wait.target is not target:
                    self._signallers.setdefault(id(target), strand)

    def signallers(self, strand: Strand) -> list[Strand]:
        if strand.wait is None or wait_kind(strand.wait.target) not in _PASSIVE_KINDS:
            return []
        signaller = self._signallers.get(id(strand.wait.target))
        return [signaller] if signaller else []


def is_between_rounds(frames: list[Frame], wait: Wait | None) -> bool:
    """It waits in a loop of its own, as heartbeats and queue workers do when all is well."""
    own, _ = split_at_own(frames)
    return bool(own and own.site.loops and wait and wait.kind in (*_PASSIVE_KINDS, "io"))


def _will_signal(strand: Strand) -> Iterator[object]:
    """Background work counts only on good evidence, or a heartbeat could be blamed for a lost signal."""
    wait = strand.wait
    resting = is_between_rounds(strand.frames, wait)
    in_trouble = strand.request_id is not None or wait is None or wait.kind not in _PASSIVE_KINDS
    for frame in strand.frames:
        if not frame.own:
            continue
        site, scope = frame.site, Scope.of(frame)
        for receiver in _signalled(site.calls_ahead):
            root = _root_name(receiver)
            target = scope.value(receiver)
            if root in site.stale_variables or wait_kind(target) not in _PASSIVE_KINDS:
                continue
            if root in site.loop_variables:
                yield target
                yield from jobs_behind(frame)
            elif not resting and (in_trouble or _is_local(root, frame)):
                yield target


def _signalled(calls: list[ast.Call]) -> Iterator[ast.expr]:
    for call in calls:
        # A method may be passed on, as in `loop.call_soon_threadsafe(future.set_result, value)`.
        for node in (call.func, *call.args[:1]):
            if isinstance(node, ast.Attribute) and node.attr in _SIGNALS:
                yield node.value


def _root_name(node: ast.AST) -> str | None:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _is_local(name: str | None, frame: Frame) -> bool:
    return name != "self" and name in frame.code.co_varnames + frame.code.co_freevars
