"""One frame, with the position that it had when it was seen."""

from __future__ import annotations

import os
from functools import cache
from types import FrameType
from typing import Any

from .ownership import origin_of
from .source import Site, site_at

_SERVER_MODULES = ("mcp.server.", "fastmcp.server.", "starlette.", "uvicorn.")


class Frame:
    __slots__ = ("_locals", "code", "file", "function", "line", "module", "offset", "origin", "own", "raw")

    def __init__(self, raw: FrameType, offset: int | None = None, line: int | None = None) -> None:
        self.raw = raw
        self.code = raw.f_code
        self.offset = raw.f_lasti if offset is None else offset
        self.line = line or raw.f_lineno or self.code.co_firstlineno
        self.file = _absolute(self.code.co_filename)
        self.function = self.code.co_name
        self.module = str(raw.f_globals.get("__name__"))
        self.origin = origin_of(self.file, self.function)
        self.own = False
        self._locals: dict[str, Any] | None = None

    @property
    def locals(self) -> dict[str, Any]:
        if self._locals is None:
            self._locals = dict(self.raw.f_locals)
        return self._locals

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.code.co_varnames[: self.code.co_argcount + self.code.co_kwonlyargcount]

    @property
    def site(self) -> Site:
        return site_at(self.file, self.code, self.offset, self.line)

    @property
    def in_server_framework(self) -> bool:
        return not self.own and self.module.startswith(_SERVER_MODULES)

    def runs(self, package: str, *functions: str) -> bool:
        return self.function in functions and self.module.startswith(package)


def split_at_own(frames: list[Frame]) -> tuple[Frame | None, list[Frame]]:
    """The innermost frame of own code, and the frames that it has called."""
    for index in range(len(frames) - 1, -1, -1):
        if frames[index].own:
            return frames[index], frames[index + 1 :]
    return None, frames


@cache
def _absolute(file: str) -> str:
    # Compiled extensions name source files that are not on this machine.
    return os.path.abspath(file) if os.path.isabs(file) or os.path.exists(file) else file
