"""Names what is waited for or held. Every name comes from the source, never from a value."""

from __future__ import annotations

import ast

from .objects import lock_of_condition, wait_kind
from .scope import Scope

BLOCKING_METHODS = frozenset(
    "acquire get wait join result recv recv_into recvfrom accept connect sendall"
    " read readline readlines write flush execute executemany commit".split()
)
_REFERENCES = (ast.Name, ast.Attribute, ast.Subscript, ast.Call)


def name_of(node: ast.expr, scope: Scope) -> str:
    """A global's name says more than that of the parameter through which it was passed."""
    if isinstance(node, ast.Name) and node.id in scope.variables:
        value = scope.variables[node.id]
        return next((name for name, other in list(scope.module.items()) if other is value), node.id)
    return ast.unparse(node)


def name_of_wait(kind: str, target: object, scope: Scope) -> str | None:
    site = scope.site
    call = site.calls[0] if site.calls else None
    if kind == "sleep":
        return None
    command = _command_in(call) if kind == "child-process" and call else None
    if command:
        return command
    for node in site.expressions if target is not None else ():
        value = scope.value(node) if isinstance(node, _REFERENCES) else None
        if value is target or lock_of_condition(value) is target:
            return name_of(node, scope)
    if site.entering:
        return ast.unparse(site.entering)
    if call is None or kind == "child-process":
        return None
    # In `wait_for(reply, 5)` the future that the task waits on is wait_for's own.
    wrapped = next((node for node in call.args[:1] if wait_kind(scope.value(node)) == kind), None)
    return name_of(wrapped, scope) if wrapped else _name_of_call(call, kind)


def _name_of_call(call: ast.Call, kind: str) -> str:
    function = call.func
    if not isinstance(function, ast.Attribute):
        return f"{ast.unparse(function)}()"
    if function.attr in BLOCKING_METHODS and kind != "io":
        receiver = function.value
        return _name_of_call(receiver, kind) if isinstance(receiver, ast.Call) else ast.unparse(receiver)
    return f"{function.attr if isinstance(function.value, ast.Call) else ast.unparse(function)}()"


def _command_in(call: ast.Call) -> str | None:
    """The first words of a command, as far as the source spells them out."""
    words: list[str] = []
    for node in getattr(call.args[0], "elts", call.args[:1]) if call.args else ():
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            break
        words += node.value.split()
    return " ".join(words[:2]) or None
