"""Finds the locks and semaphores that frames hold. Few locks know their owner, but the source does."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

from .frames import Frame
from .names import name_of
from .objects import best_effort, field, is_a, lock_of_condition, wait_kind
from .scope import Scope
from .waits import Wait, import_lock


@best_effort
def find_holds(frames: list[Frame]) -> list[Wait]:
    holds: list[Wait] = []
    for frame in frames:
        if frame.own:
            holds += _held_in(Scope.of(frame), frame.site.passed)
        elif frame.function == "_find_and_load_unlocked":
            holds.append(import_lock(frame.locals.get("name")))
        elif frame.function in ("wait", "wait_for"):
            # A condition gives up its lock while it waits.
            released = lock_of_condition(frame.locals.get("self"))
            holds = [hold for hold in holds if hold.target is not released]
    return holds


def _held_in(scope: Scope, passed: Iterable[ast.AST]) -> Iterator[Wait]:
    acquired: dict[str, ast.expr] = {}
    for node in passed:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            if node.func.attr == "acquire":
                acquired[ast.dump(node.func.value)] = node.func.value
            elif node.func.attr == "release":
                acquired.pop(ast.dump(node.func.value), None)
            elif node.func.attr in ("enter_context", "enter_async_context") and node.args:
                acquired[ast.dump(node.args[0])] = node.args[0]
    for node in scope.site.entered:
        yield from _taken_through(node, scope, ("__enter__", "__aenter__"))
    for node in acquired.values():
        yield from _taken_through(node, scope, ("acquire",))


def _taken_through(node: ast.expr, scope: Scope, methods: tuple[str, ...]) -> Iterator[Wait]:
    value = scope.value(node)
    lock = lock_of_condition(value) or value if wait_kind(value) else None
    if wait_kind(lock) in ("lock", "semaphore"):
        if not _is_free(lock):
            yield Wait(wait_kind(lock), name_of(node, scope), lock)
        return
    # A context manager of the server's own may take a lock on its caller's behalf.
    wrappers = [scope.enter(field(value, method), [value]) for method in methods]
    if value is None and isinstance(node, ast.Call):
        wrappers.append(scope.enter_call(node))
    for wrapper in filter(None, wrappers):
        yield from _held_in(wrapper, wrapper.site.passed + wrapper.site.expressions)


def _is_free(lock: object) -> bool:
    if is_a(lock, "_thread.lock"):
        return not lock.locked()
    return field(lock, "_locked") is False
