"""Works out which object an expression such as `self.locks[key]` means, by reading and never by running."""

from __future__ import annotations

import ast
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from .frames import Frame
from .objects import field, fields
from .ownership import origin_of
from .source import Site, definition_of

_MAX_CALL_DEPTH = 3


class Scope:
    def __init__(self, site: Site, variables: dict[str, Any], module: dict[str, Any], depth: int = 0) -> None:
        self.site, self.variables, self.module, self.depth = site, variables, module, depth

    @classmethod
    def of(cls, frame: Frame) -> Scope:
        return cls(frame.site, frame.locals, frame.raw.f_globals)

    def value(self, node: ast.AST | None) -> Any:
        """The value, or None when reading cannot tell."""
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            return self.variables[node.id] if node.id in self.variables else self.module.get(node.id)
        if isinstance(node, ast.Attribute):
            owner = self.value(node.value)
            found = field(owner, self._mangled(node.attr))
            return _result(self.enter(found.fget, [owner])) if type(found) is property else found
        if isinstance(node, ast.Subscript):
            return _item(self.value(node.value), self.value(node.slice))
        if isinstance(node, ast.Call):
            if isinstance(node.func, ast.Attribute) and node.func.attr in ("get", "setdefault") and node.args:
                found = _item(self.value(node.func.value), self.value(node.args[0]))
                if found is not None:
                    return found
            return _result(self.enter_call(node))
        return None

    def enter_call(self, call: ast.Call) -> Scope | None:
        arguments = [self.value(argument) for argument in call.args]
        if isinstance(call.func, ast.Attribute):
            owner = self.value(call.func.value)
            if call.func.attr not in fields(owner) and not issubclass(type(owner), type):
                arguments.insert(0, owner)
        keywords = {keyword.arg: self.value(keyword.value) for keyword in call.keywords if keyword.arg}
        return self.enter(self.value(call.func), arguments, keywords)

    def enter(
        self, function: object, arguments: list[Any], keywords: dict[str, Any] | None = None
    ) -> Scope | None:
        """The scope that a call would have at its `yield`, or else at its last statement."""
        function = fields(function).get("__wrapped__", function)
        if type(function) is not FunctionType or self.depth >= _MAX_CALL_DEPTH:
            return None
        code = function.__code__
        site = _resting_site(code)
        if site is None:
            return None
        variables = dict.fromkeys(code.co_varnames)
        variables.update(zip(code.co_varnames[: code.co_argcount], arguments), **(keywords or {}))
        scope = Scope(site, variables, function.__globals__, self.depth + 1)
        for node in site.passed:
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                assigned = scope.value(node.value)
                if assigned is not None:
                    variables[node.targets[0].id] = assigned
        return scope

    def _mangled(self, name: str) -> str:
        is_private = name.startswith("__") and not name.endswith("__")
        return f"_{self.site.class_name.lstrip('_')}{name}" if is_private and self.site.class_name else name


@cache
def _resting_site(code: CodeType) -> Site | None:
    definition = definition_of(code) if origin_of(code.co_filename, code.co_name) else None
    if definition is None:
        return None
    yields = (node for node in ast.walk(definition) if isinstance(node, ast.Yield))
    node = next(yields, definition.body[-1])
    return Site(code.co_filename, code, node.lineno, node.col_offset)


def _result(scope: Scope | None) -> Any:
    statement = scope and scope.site.statement
    return scope.value(statement.value) if isinstance(statement, ast.Return) else None


def _item(container: object, key: object) -> Any:
    if issubclass(type(container), dict) and type(key) in (str, int, bytes):
        return dict.get(container, key)
    if type(container) in (list, tuple) and type(key) is int and -len(container) <= key < len(container):
        return container[key]
    return None
