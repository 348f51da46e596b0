"""Says what the innermost frames of a stack wait for, under the name that the author uses."""

from __future__ import annotations

import ast
import os
import sys
import time
from typing import NamedTuple

from .frames import Frame, split_at_own
from .names import BLOCKING_METHODS, name_of_wait
from .objects import best_effort, field, is_a, lock_of_condition, wait_kind
from .scope import Scope

_ACQUIRING = ("acquire", "__enter__", "__aenter__")
_NOT_WAITING = ("_bootstrap", "_bootstrap_inner", "run", "__init__")
_NETWORK_MODULES = ("socket", "ssl", "http.", "httpcore.", "aiohttp.", "urllib3.", "asyncio.selector_events")
_NATIVE_WAITS = {
    id(time.sleep): "sleep",
    id(os.system): "child-process",
    id(os.waitpid): "child-process",
    id(os.read): "io",
}


class Wait(NamedTuple):
    kind: str
    name: str | None = None
    #: The object that is waited on or held.
    target: object = None

    def to_json(self) -> dict[str, str]:
        described = {"kind": self.kind}
        if self.name:
            described["name"] = self.name
        if self.target is not None:
            described["id"] = f"{os.getpid()}:{id(self.target):x}"
        return described


@best_effort
def find_wait(frames: list[Frame], future: object = None) -> Wait | None:
    """`future` is the one that a suspended task is waiting on."""
    own, called = split_at_own(frames)
    scope = Scope.of(own) if own else None
    wait = _library_wait(called) or (scope and _native_wait(scope))
    if not wait and future is not None:
        wait = Wait(wait_kind(future) or "promise", target=future)
    if not wait or not scope or wait.name:
        return wait or None
    return wait._replace(name=name_of_wait(wait.kind, wait.target, scope))


def waited_objects(frames: list[Frame]) -> list[object]:
    """The queues, futures, threads and the like whose methods the innermost frames are in."""
    receivers = (_receiver(frame) for frame in split_at_own(frames)[1])
    return [receiver for receiver in receivers if wait_kind(receiver)]


def import_lock(module: object) -> Wait:
    lock = field(sys.modules.get("_frozen_importlib"), "_module_locks").get(module)
    return Wait("lock", f"import {module}", lock and lock())


def reads_stdin(frames: list[Frame]) -> bool:
    own, _ = split_at_own(frames)
    if own is None:
        return False
    scope = Scope.of(own)
    streams = [stream for stream in (sys.stdin, field(sys.stdin, "buffer")) if stream is not None]
    return any(
        getattr(node, "id", None) == "input" or any(scope.value(node) is stream for stream in streams)
        for node in own.site.expressions
    )


def _receiver(frame: Frame) -> object:
    is_method = frame.parameters[:1] == ("self",) and frame.function not in _NOT_WAITING
    return frame.locals.get("self") if is_method else None


def _library_wait(called: list[Frame]) -> Wait | None:
    outer_wait = None
    for frame in called:
        receiver = _receiver(frame)
        kind = wait_kind(receiver)
        if frame.runs("asyncio.", "sleep") or frame.runs("anyio.", "sleep"):
            return Wait("sleep")
        if frame.module.startswith(_NETWORK_MODULES):
            return Wait("io")
        if is_a(receiver, "_frozen_importlib._ModuleLock"):
            return import_lock(field(receiver, "name"))
        if frame.function in _ACQUIRING and lock_of_condition(receiver):
            return Wait("lock", target=lock_of_condition(receiver))
        if kind in ("task", "promise"):
            # It may lead on to a more telling wait, but the Condition inside a Future is none.
            outer_wait = Wait(kind, target=receiver)
        elif kind and not (outer_wait and receiver is field(outer_wait.target, "_condition")):
            return Wait(kind, target=receiver)
    return outer_wait


def _native_wait(scope: Scope) -> Wait | None:
    """A wait inside C has no frame, so the statement must show it."""
    site = scope.site
    subject = site.entering or getattr(site.statement, "iter", None)
    if wait_kind(scope.value(subject)) in ("lock", "io"):
        return Wait(wait_kind(scope.value(subject)), target=scope.value(subject))
    # Functions that are passed count too, as in `to_thread(lock.acquire)`.
    for node in (part for call in site.calls for part in (call.func, *call.args)):
        if id(scope.value(node)) in _NATIVE_WAITS:
            return Wait(_NATIVE_WAITS[id(scope.value(node))])
        if isinstance(node, ast.Attribute) and node.attr in BLOCKING_METHODS:
            receiver = scope.value(node.value)
            if node.attr == "acquire":
                receiver = lock_of_condition(receiver) or receiver
            if wait_kind(receiver):
                return Wait(wait_kind(receiver), target=receiver)
    return None
