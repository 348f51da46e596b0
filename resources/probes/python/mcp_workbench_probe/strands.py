"""Lists the threads and asyncio tasks of the process. A strand is either."""

from __future__ import annotations

import gc
import sys
import time
from collections.abc import Iterator
from itertools import compress
from operator import attrgetter
from types import AsyncGeneratorType, CoroutineType, FrameType, GeneratorType

from .frames import Frame
from .objects import field
from .sampling import PROCESS_ENTRY, ThreadTrace
from .waits import Wait

# Its frame, what it awaits and whether it is running, read in C so that no thread comes between them.
_READ_LINK = {
    CoroutineType: attrgetter("cr_frame", "cr_await", "cr_running"),
    GeneratorType: attrgetter("gi_frame", "gi_yieldfrom", "gi_running"),
    # `ag_running` is also true while it awaits.
    AsyncGeneratorType: lambda generator: (generator.ag_frame, generator.ag_await, False),
}
_FUTURE_CLASSES = (("asyncio", "Future"), ("asyncio.futures", "_PyFuture"), ("concurrent.futures", "Future"))
_SUSPENSION_TRIES = 20


class Strand:
    def __init__(
        self, name: str, frames: list[Frame], handle: object, trace: ThreadTrace | None = None
    ) -> None:
        self.name = name
        #: Outermost first.
        self.frames = frames
        #: The Thread or the Task.
        self.handle = handle
        #: The thread that it occupies. A suspended task has none.
        self.trace = trace
        #: The event loop that runs it, if it is a task or a loop's thread.
        self.loop: object = None
        self.is_task = False
        self.is_main_thread = False
        #: A thread whose event loop has nothing to run, or is running a task that is a strand of its own.
        self.is_parked = False
        self.is_spinning = False
        self.request_id: int | str | None = None
        self.queued_request_ids: list[int | str] = []
        self.wait: Wait | None = None
        self.holds: list[Wait] = []

    @property
    def future(self) -> object | None:
        """The one that a suspended task waits on."""
        return field(self.handle, "_fut_waiter") if self.is_task else None

    @property
    def blocks_loop(self) -> bool:
        return self.loop is not None and self.trace is not None and not self.is_parked


def pending_futures() -> list[object]:
    """Every unfinished future and task, on any loop and in any pool."""
    classes = [field(sys.modules.get(module), name) for module, name in _FUTURE_CLASSES]
    classes = [cls for cls in classes if cls is not None]
    for cls in classes:
        classes += type.__subclasses__(cls)
    objects = gc.get_objects()
    # This runs wholly in C, where spinning threads cannot interrupt it.
    futures = list(compress(objects, map(set(map(id, classes)).__contains__, map(id, map(type, objects)))))
    return [future for future in futures if field(future, "_state") in ("PENDING", "RUNNING")]


def find_strands(traces: list[ThreadTrace], futures: list[object]) -> list[Strand]:
    threads = [_thread_strand(trace) for trace in traces]
    steady = {
        id(frame.raw): (thread, frame)
        for thread in threads
        for frame in thread.frames[: thread.trace.steady_depth]
    }
    is_fork = any(thread.frames[0].runs(*PROCESS_ENTRY) for thread in threads)
    tasks = []
    for task in futures:
        coroutine = field(task, "_coro")
        # A forked worker has copies of its parent's tasks, which nothing runs.
        if coroutine is None or (is_fork and all(field(task, "_loop") is not t.loop for t in threads)):
            continue
        thread, first = steady.get(id(field(coroutine, "cr_frame")), (None, None))
        strand = Strand(_task_name(task), [], task)
        strand.is_task, strand.loop = True, field(task, "_loop")
        if thread and first in thread.frames:
            start = thread.frames.index(first)
            strand.frames, strand.trace = thread.frames[start:], thread.trace
            thread.frames, thread.is_parked, thread.loop = thread.frames[:start], True, strand.loop
        else:
            strand.frames = _suspended_frames(coroutine)
        tasks.append(strand)
    return threads + tasks


def awaited_by_loop(thread: Strand) -> object | None:
    """The task whose end would stop the loop that this thread runs."""
    for frame in reversed(thread.frames):
        if frame.runs("asyncio.", "run_until_complete"):
            return frame.locals.get("future")
        if frame.runs("asyncio.runners", "run") and "task" in frame.locals:
            return frame.locals["task"]
    return None


def _thread_strand(trace: ThreadTrace) -> Strand:
    name = field(trace.thread, "_name") or f"Thread {trace.ident}"
    strand = Strand(str(name), trace.frames, trace.thread, trace)
    main_thread = field(sys.modules.get("threading"), "_main_thread")
    strand.is_main_thread = trace.thread is main_thread
    depths = [i for i, frame in enumerate(trace.frames) if frame.runs("asyncio.", "run_forever", "run")]
    if depths:
        inside = trace.frames[depths[-1] + 1 : trace.steady_depth]
        runner = trace.frames[depths[-1]].locals.get("self")
        strand.loop = field(runner, "_loop") or runner
        strand.is_parked = all(frame.module.startswith(("asyncio.", "selectors")) for frame in inside)
        if strand.is_parked:
            strand.frames = trace.frames[: max(trace.steady_depth, depths[-1] + 1)]
    return strand


def _task_name(task: object) -> str:
    # A subclass may override get_name, so ask the base class.
    base = next(cls for cls in reversed(type(task).__mro__) if "get_name" in cls.__dict__)
    return base.get_name(task)


def _suspended_frames(coroutine: object) -> list[Frame]:
    """The loop runs on meanwhile, so a walk that meets a running or ended coroutine is made again."""
    for _ in range(_SUSPENSION_TRIES):
        links = list(_await_chain(coroutine))
        if all(frame is not None and not running for frame, running in links):
            break
        time.sleep(0.001)
    return [Frame(frame) for frame, _ in links if frame is not None]


def _await_chain(awaitable: object) -> Iterator[tuple[FrameType | None, bool]]:
    while awaitable is not None:
        if type(awaitable) in _READ_LINK:
            frame, awaitable, running = _READ_LINK[type(awaitable)](awaitable)
            yield frame, running
        else:
            # What `async for` and `anext` await shows its generator to the garbage collector alone.
            awaitable = next((each for each in gc.get_referents(awaitable) if _leads_to_frames(each)), None)


def _leads_to_frames(value: object) -> bool:
    return type(value) in _READ_LINK or type(value).__name__ == "async_generator_asend"
