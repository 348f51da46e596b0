"""Finds the statement that a frame is running, and what surrounds it."""

from __future__ import annotations

import ast
import dis
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from types import CodeType

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LOOPS = (ast.While, ast.For, ast.AsyncFor)
WITHS = (ast.With, ast.AsyncWith)
_ENTER_INSTRUCTIONS = ("SETUP_WITH", "BEFORE_WITH", "BEFORE_ASYNC_WITH")
_ANONYMOUS = ("<lambda>", "<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>")


class Site:
    """A point in a function. Without readable source it has no statement, and every list is empty."""

    def __init__(
        self, file: str, code: CodeType, line: int, column: int | None = None, offset: int = -1
    ) -> None:
        self.code, self.line, self.column, self.offset = code, line, column, offset
        path = self._statements_around(_parse(file))
        self.class_name = next((node.name for node in reversed(path) if isinstance(node, ast.ClassDef)), "")
        starts = [
            i for i, node in enumerate(path) if isinstance(node, FUNCTIONS) and node.name == code.co_name
        ]
        if code.co_name in _ANONYMOUS:
            path = path[-1:]
        #: From the function or module down to the current statement.
        self.path = path[starts[-1] :] if starts else path
        self.statement = self.path[-1] if self.path else None
        self.loops = [node for node in self.path if isinstance(node, LOOPS)]

    def _statements_around(self, node: ast.AST | None) -> list[ast.AST]:
        path = []
        while node is not None:
            path.append(node)
            on_header = self.column is None and getattr(node, "lineno", None) == self.line
            inner = (statement for block in blocks_of(node) for statement in block if self._is_in(statement))
            node = None if on_header and not isinstance(node, FUNCTIONS) else next(inner, None)
        return path

    def _is_in(self, node: ast.AST) -> bool:
        if self.column is None:
            return node.lineno <= self.line <= node.end_lineno
        return (
            (node.lineno, node.col_offset)
            <= (self.line, self.column)
            < (node.end_lineno, node.end_col_offset)
        )

    @cached_property
    def entering(self) -> ast.expr | None:
        """On a `with` line, the item that is being entered or left."""
        if not isinstance(self.statement, WITHS):
            return None
        items = [item.context_expr for item in self.statement.items]
        here = [item for item in items if self._is_in(item)]
        if len(here) == 1:
            return here[0]
        # Older versions give all items one position, so count those that the bytecode has reached.
        reached, line = 0, 0
        line_starts = dict(dis.findlinestarts(self.code))
        for instruction in dis.get_instructions(self.code):
            line = line_starts.get(instruction.offset) or line
            on_header = self.statement.lineno <= line <= items[-1].end_lineno
            reached += (
                on_header and instruction.offset <= self.offset and instruction.opname in _ENTER_INSTRUCTIONS
            )
        return items[max(reached - 1, 0) % len(items)]

    @cached_property
    def entered(self) -> list[ast.expr]:
        """The items of the `with` statements that this point is inside."""
        items = [item.context_expr for node in self.path if isinstance(node, WITHS) for item in node.items]
        return items[: items.index(self.entering)] if self.entering else items

    @cached_property
    def expressions(self) -> list[ast.AST]:
        """The parts of the current statement, outermost first, without any block under it."""
        if self.entering:
            return list(ast.walk(self.entering))
        return header_nodes(self.statement) if self.statement else []

    @cached_property
    def calls(self) -> list[ast.Call]:
        """The call that is under way or, where the position does not tell, all that may be."""
        calls = [node for node in self.expressions if isinstance(node, ast.Call)]
        span = _span(self.code, self.offset)
        return [
            call for call in calls if span and (call.end_lineno, call.end_col_offset) == span[1::2]
        ] or calls

    @cached_property
    def passed(self) -> list[ast.AST]:
        """The nodes that ran on the way to this point, in order."""
        nodes = []
        for parent, child in zip(self.path, self.path[1:]):
            block = next(block for block in blocks_of(parent) if child in block)
            nodes += header_nodes(parent) + list(_fall_through(block[: block.index(child)]))
        return nodes

    @cached_property
    def calls_ahead(self) -> list[ast.Call]:
        """The calls further down in the function."""
        if not self.path or not isinstance(self.path[0], FUNCTIONS):
            return []
        return [
            node
            for node in _all_nodes(self.path[0])
            if isinstance(node, ast.Call) and node.lineno > self.line
        ]

    @cached_property
    def loop_variables(self) -> set[str]:
        return _assigned(_all_nodes(self.loops[0])) if self.loops else set()

    @cached_property
    def stale_variables(self) -> set[str]:
        """Those that still hold the previous round's value, such as `job` at `job = queue.get()`."""
        if not self.loops:
            return set()
        this_round = (node for node in self.passed if getattr(node, "lineno", 0) >= self.loops[0].lineno)
        return self.loop_variables - _assigned(this_round)


@cache
def site_at(file: str, code: CodeType, offset: int, line: int) -> Site:
    span = _span(code, offset)
    return Site(file, code, line, span[2] if span and span[0] == line else None, offset)


@cache
def definition_of(code: CodeType) -> ast.AST | None:
    tree = _parse(code.co_filename)
    for node in ast.walk(tree) if tree else ():
        if (
            isinstance(node, FUNCTIONS)
            and node.name == code.co_name
            and node.end_lineno >= code.co_firstlineno
        ):
            if min(part.lineno for part in (node, *node.decorator_list)) == code.co_firstlineno:
                return node
    return None


def blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    blocks = (getattr(clause, name, None) for clause in clauses for name in ("body", "orelse", "finalbody"))
    return [block for block in blocks if block]


def header_nodes(statement: ast.AST) -> list[ast.AST]:
    parts = (part for part in ast.iter_child_nodes(statement) if isinstance(part, (ast.expr, ast.withitem)))
    return [node for part in parts for node in ast.walk(part)]


def _all_nodes(statement: ast.AST) -> Iterator[ast.AST]:
    yield from header_nodes(statement)
    for block in blocks_of(statement):
        for inner in block:
            if not isinstance(inner, FUNCTIONS):
                yield from _all_nodes(inner)


def _fall_through(statements: list[ast.stmt]) -> Iterator[ast.AST]:
    for statement in statements:
        if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
            continue
        yield statement
        yield from header_nodes(statement)
        for block in blocks_of(statement):
            if not isinstance(block[-1], (ast.Return, ast.Raise, ast.Continue)):
                yield from _fall_through(block)


def _assigned(nodes: Iterator[ast.AST]) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def _span(code: CodeType, offset: int) -> tuple[int, int, int, int] | None:
    """First line, last line, first column and last column. Python has them from 3.11 on."""
    if offset < 0 or not hasattr(code, "co_positions"):
        return None
    return next(islice(code.co_positions(), offset // 2, None), None)


@cache
def _parse(file: str) -> ast.Module | None:
    try:
        with open(file, "rb") as source:
            return ast.parse(source.read(), file)
    except (OSError, SyntaxError, ValueError, RecursionError):
        return None
