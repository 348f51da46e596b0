"""The stacks of an exception and of those behind it. Messages are left out, since they may hold secrets."""

from __future__ import annotations

from collections.abc import Iterator
from types import TracebackType


def format_stacks(error: BaseException) -> str:
    return "".join(_format_stack(each) for each in likeliest_first(error, set()))


def likeliest_first(error: BaseException | None, seen: set[int]) -> Iterator[BaseException]:
    if error is None or id(error) in seen:
        return
    seen.add(id(error))
    if any(base.__name__ == "BaseExceptionGroup" for base in type(error).__mro__):
        for member in error.exceptions:
            yield from likeliest_first(member, seen)
    earlier = error.__cause__ or error.__context__
    if isinstance(error, SystemExit):  # An exit while handling an error only reports that error.
        yield from likeliest_first(earlier, seen)
    yield error
    yield from likeliest_first(earlier, seen)


def entries(error: BaseException) -> Iterator[TracebackType]:
    entry = error.__traceback__
    while entry is not None:
        yield entry
        entry = entry.tb_next


def _format_stack(error: BaseException) -> str:
    places = [(e.tb_frame.f_code.co_filename, e.tb_lineno, e.tb_frame.f_code.co_name) for e in entries(error)]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno, "<module>"))
    lines = [f'  File "{file}", line {line} in {function}\n' for file, line, function in reversed(places)]
    return "Stack (most recent call first):\n" + "".join(lines)
