"""Finds the JSON-RPC request that a strand is serving, from the variables of its frames."""

from __future__ import annotations

import re

from .frames import Frame
from .objects import best_effort, field, lineage

_ID_NAME = re.compile(r"_?(?:r|m|(?:req|request|msg|message|rpc|call)_?)?id_?")


@best_effort
def find_request_id(frames: list[Frame]) -> int | str | None:
    for frame in frames:
        for _, value in _current_variables(frame):
            found = _id_in(value)
            if found is not None:
                return found
    # A loop of the server's own may hand on the id alone.
    bare_ids = (
        value
        for frame in frames
        if frame.own
        for name, value in _current_variables(frame)
        if type(value) is int and _ID_NAME.fullmatch(name)
    )
    return next(bare_ids, None)


def _current_variables(frame: Frame) -> list[tuple[str, object]]:
    """A loop that reads requests still has the last one in a variable, though it no longer serves it."""
    if frame.own:
        site = frame.site
        names = site.loop_variables if frame.function == "<module>" else frame.locals
        return [(name, frame.locals.get(name)) for name in names if name not in site.stale_variables]
    if frame.module.startswith(("mcp.", "fastmcp.")):
        return [(name, frame.locals.get(name)) for name in frame.parameters]
    return []


def _id_in(value: object) -> int | str | None:
    if type(value) is dict:
        method, found = value.get("method"), value.get("id")
    else:
        method, found = field(value, "method"), field(value, "id")
    if type(method) is str and type(found) in (int, str):
        return found if type(found) is int or "/" in method else None
    found = field(value, "request_id")
    # Outside the SDK, text under this name could be anything, and must not leave the process.
    from_sdk = lineage(type(value))[0].startswith("mcp.")
    return found if type(found) is int or (type(found) is str and from_sdk) else None
