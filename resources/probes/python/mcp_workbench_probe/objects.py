"""Reads the server's objects without running any of its code: no property, `__getattr__` or `__eq__`."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, wraps
from types import GetSetDescriptorType, MemberDescriptorType
from typing import Any, TypeVar

T = TypeVar("T")

_NATIVE_DESCRIPTORS = (GetSetDescriptorType, MemberDescriptorType)

_TYPES_BY_KIND = {
    "lock": "_thread.lock _thread.RLock threading._RLock asyncio.Lock anyio.Lock"
    " multiprocessing.Lock multiprocessing.RLock filelock.BaseFileLock",
    "semaphore": "threading.Semaphore asyncio.Semaphore anyio.Semaphore anyio.CapacityLimiter"
    " multiprocessing.Semaphore",
    "event": "threading.Event threading.Condition threading.Barrier asyncio.Event asyncio.Condition"
    " asyncio.Barrier anyio.Event anyio.Condition multiprocessing.Event",
    "queue": "queue.Queue _queue.SimpleQueue asyncio.Queue multiprocessing.Queue"
    " anyio.MemoryObjectReceiveStream anyio.MemoryObjectSendStream",
    "task": "threading.Thread _asyncio.Task asyncio.Task asyncio.TaskGroup asyncio._AsCompletedIterator"
    " anyio.TaskGroup",
    "promise": "concurrent.Future _asyncio.Future asyncio.Future",
    "child-process": "subprocess.Popen asyncio.Process anyio.Process multiprocessing.BaseProcess",
    "io": "_socket.socket _io._IOBase asyncio.StreamReader asyncio.StreamWriter anyio.ByteReceiveStream"
    " sqlite3.Connection sqlite3.Cursor",
}
_KIND_BY_TYPE = {name: kind for kind, names in _TYPES_BY_KIND.items() for name in names.split()}


def best_effort(find: Callable[..., T]) -> Callable[..., T | None]:
    """The server runs on while it is read, and one unreadable detail must not cost all the stacks."""

    @wraps(find)
    def attempt(*arguments: object) -> T | None:
        try:
            return find(*arguments)
        except Exception:
            return None

    return attempt


@cache
def class_field(cls: type, name: str) -> Any:
    for base in cls.__mro__:
        if name in base.__dict__:
            return base.__dict__[name]
    return None


def field(value: object, name: str) -> Any:
    """The stored attribute, or None. A method or property comes back as the class holds it."""
    cls = type(value)
    if issubclass(cls, type):
        return class_field(value, name)
    declared = class_field(cls, name)
    if type(declared) in _NATIVE_DESCRIPTORS:
        try:
            return declared.__get__(value, cls)
        except Exception:  # An empty slot.
            return None
    return fields(value).get(name, declared)


def fields(value: object) -> dict[str, Any]:
    descriptor = class_field(type(value), "__dict__")
    stored = descriptor.__get__(value) if type(descriptor) in _NATIVE_DESCRIPTORS else None
    return stored if type(stored) is dict else {}


def is_a(value: object, *type_names: str) -> bool:
    """Types are named `package.Class`, so that the probe imports nothing that the server has not."""
    return not set(type_names).isdisjoint(lineage(type(value)))


@cache
def lineage(cls: type) -> tuple[str, ...]:
    return tuple(f"{str(base.__module__).partition('.')[0]}.{base.__name__}" for base in cls.__mro__)


def wait_kind(value: object) -> str | None:
    """What it means to wait on this object, if anything."""
    return _kind_of_class(type(value))


@cache
def _kind_of_class(cls: type) -> str | None:
    return next((_KIND_BY_TYPE[name] for name in lineage(cls) if name in _KIND_BY_TYPE), None)


def lock_of_condition(value: object) -> object | None:
    is_condition = is_a(value, "threading.Condition", "asyncio.Condition", "anyio.Condition")
    return field(value, "_lock") if is_condition else None
