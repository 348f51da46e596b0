"""Finds the JSON-RPC request that a strand is serving, from the variables of its frames."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .backlog import jobs_behind
from .frames import Frame
from .objects import best_effort, field, lineage

_ID_NAME = re.compile(r"_?(?:r|m|(?:req|request|msg|message|rpc|call)_?)?id_?")


@best_effort
def find_sdk_request_id(frames: list[Frame]) -> int | str | None:
    """On the SDK only its own objects count: any other id is the server's, and could equal a request's."""
    values = (value for frame in frames for _, value in _current_variables(frame))
    return _first_id(value for value in values if _is_from_sdk(value))


@best_effort
def find_request_id(frames: list[Frame]) -> int | str | None:
    found = _first_id(value for frame in frames for _, value in _current_variables(frame))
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


@best_effort
def find_queued_request_ids(frames: list[Frame]) -> list[int | str]:
    """The requests that wait for this worker to finish its current one."""
    ids = (_id_in(job) for frame in frames for job in jobs_behind(frame))
    return [found for found in ids if found is not None]


def _first_id(values: Iterable[object]) -> int | str | None:
    return next((found for found in map(_id_in, values) if found is not None), None)


def _is_from_sdk(value: object) -> bool:
    return lineage(type(value))[0].startswith(("mcp.", "mcp_types."))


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
    return found if type(found) is int or (type(found) is str and _is_from_sdk(value)) else None
