"""Tools that await for ever. Each has a sound twin, whose name ends in `_fixed`.

With a port as its argument it serves Streamable HTTP.
"""

import asyncio
import sys
from contextlib import asynccontextmanager

import anyio
import decoys
from mcp.server.fastmcp import FastMCP
from twins import add_every_twin

mcp = FastMCP("tasks", lifespan=decoys.lifespan, log_level="WARNING")
add_every_twin(mcp)


async def when_set(ready):
    await ready.wait()  # stuck: event
    return "ready"


def new_event(is_set):
    ready = asyncio.Event()
    if is_set:
        ready.set()
    return ready


@mcp.tool()
async def event() -> str:
    return await when_set(new_event(False))


@mcp.tool()
async def event_fixed() -> str:
    return await when_set(new_event(True))


async def rows(count):
    results = asyncio.Queue()
    results.put_nowait("row")
    for _ in range(count):
        yield await results.get()  # stuck: nested_tasks


async def read_rows(count):
    return [row async for row in rows(count)]


async def report_progress(reading):
    while not reading.done():
        await asyncio.sleep(0.02)


async def read_with_progress(count):
    reading = asyncio.create_task(read_rows(count))
    await asyncio.gather(report_progress(reading), asyncio.shield(reading))


async def read_in_group(count):
    async with anyio.create_task_group() as group:
        group.start_soon(asyncio.wait_for, read_with_progress(count), 600)
    return "read"


@mcp.tool()
async def nested_tasks() -> str:
    return await read_in_group(2)


@mcp.tool()
async def nested_tasks_fixed() -> str:
    return await read_in_group(1)


users_lock, orders_lock = asyncio.Lock(), anyio.Lock()
lock_orders = iter([(users_lock, orders_lock), (orders_lock, users_lock)] * 100)


@asynccontextmanager
async def holding(lock):
    async with lock:
        yield


async def update(first, second):
    async with holding(first):
        while not (first.locked() and second.locked()):
            await asyncio.sleep(0.01)
        async with second:  # stuck: opposite_order
            return "updated"


@mcp.tool()
async def opposite_order() -> str:
    return await update(*next(lock_orders))


@mcp.tool()
async def opposite_order_fixed() -> str:
    async with holding(users_lock), orders_lock:
        return "updated"


connections = asyncio.Semaphore(1)


@mcp.tool()
async def leaked_semaphore() -> str:
    await connections.acquire()  # stuck: leaked_semaphore
    return "queried"


@mcp.tool()
async def leaked_semaphore_fixed() -> str:
    async with connections:
        return "queried"


jobs = asyncio.Queue()
workers = []


async def work():
    while True:
        permit, reply = await jobs.get()
        if permit is not None:
            await permit.wait()  # stuck: stuck_worker
            reply.set_result("worked")


async def submit(permit):
    if not workers:
        workers.append(asyncio.create_task(work()))
    reply = asyncio.get_running_loop().create_future()
    jobs.put_nowait((permit, reply))
    return await reply  # stuck: dropped_job


@mcp.tool()
async def stuck_worker() -> str:
    return await submit(new_event(False))


@mcp.tool()
async def dropped_job() -> str:
    return await submit(None)


@mcp.tool()
async def stuck_worker_fixed() -> str:
    return await submit(new_event(True))


mcp.add_tool(stuck_worker_fixed, "dropped_job_fixed")


async def yield_until(ready):
    while not ready.is_set():
        await asyncio.sleep(0)  # stuck: yielding_spin
    return "ready"


@mcp.tool()
async def yielding_spin() -> str:
    return await yield_until(new_event(False))


@mcp.tool()
async def yielding_spin_fixed() -> str:
    return await yield_until(new_event(True))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        mcp.settings.port = int(sys.argv[1])
        mcp.run("streamable-http")
    else:
        mcp.run()
