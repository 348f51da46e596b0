"""Tells the server's own code from Python's, from libraries and from launchers."""

from __future__ import annotations

import json
import os
import re
from functools import cache

PROJECT = "<project>"

_PROBE_FOLDER = os.path.dirname(__file__)
_NEVER_OWN_FOLDERS = (os.path.dirname(os.__file__) + os.sep, os.path.dirname(_PROBE_FOLDER) + os.sep)
_INSTALLED = re.compile(r".*[\\/](?:site|dist)-packages[\\/]([^\\/.]+)")
_CONSOLE_SCRIPT = re.compile(r"[\\/](?:bin|Scripts)[\\/](?:[^\\/.]+|[^\\/]+\.exe[\\/]__main__\.py)$")

with open(os.path.join(_PROBE_FOLDER, "frameworks.json"), encoding="ascii") as _file:
    _FRAMEWORKS = frozenset(json.load(_file))


@cache
def origin_of(file: str, function: str) -> str | None:
    """PROJECT, the name of an installed package, or None for code that is never the server's own."""
    installed = _INSTALLED.match(file)
    if installed:
        return None if installed[1] in _FRAMEWORKS else installed[1]
    if file.startswith(("<", *_NEVER_OWN_FOLDERS)) or (
        function == "<module>" and _CONSOLE_SCRIPT.search(file)
    ):
        return None
    return PROJECT if os.path.isabs(file) else None


def own_origins(main_thread: list[str | None], handlers: list[str | None]) -> set[str]:
    """An installed package is the server when it is the first code that a launcher or framework calls."""
    origins = {PROJECT, next(filter(None, main_thread), PROJECT)}
    if origins.isdisjoint(handlers):
        origins.add(next(filter(None, handlers), PROJECT))
    return origins
