"""Tools that get stuck in worker threads. Each has a sound twin, whose name ends in `_fixed`."""

import asyncio
import importlib
import queue
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager

import anyio
import decoys
from mcp.server.fastmcp import FastMCP
from twins import add_every_twin

mcp = FastMCP("threads", lifespan=decoys.lifespan, log_level="WARNING")
add_every_twin(mcp)


class Catalog:
    def __init__(self, lock):
        self.__lock = lock
        self.rows = None

    def get(self):
        with self.__lock:
            if self.rows is None:
                self.load()
            return self.rows

    def load(self):
        with self.__lock:  # stuck: reacquire
            self.rows = "rows"


catalog, reentrant_catalog = Catalog(threading.Lock()), Catalog(threading.RLock())


@mcp.tool()
async def reacquire() -> str:
    return await asyncio.to_thread(catalog.get)


@mcp.tool()
async def reacquire_fixed() -> str:
    return await asyncio.to_thread(reentrant_catalog.get)


accounts = {"a": threading.Lock(), "b": threading.Lock()}
directions = iter([("a", "b"), ("b", "a")] * 100)
both_started = threading.Barrier(2)


@contextmanager
def account(name):
    with accounts[name]:
        yield


def transfer(source, target):
    with account(source):
        both_started.wait()
        with accounts[target]:  # stuck: opposite_order
            return "moved"


def transfer_in_order(*names):
    first, second = sorted(names)
    with account(first), account(second):
        return "moved"


@mcp.tool()
async def opposite_order() -> str:
    return await anyio.to_thread.run_sync(transfer, *next(directions))


@mcp.tool()
async def opposite_order_fixed() -> str:
    return await anyio.to_thread.run_sync(transfer_in_order, *next(directions))


pool, inner_pool = ThreadPoolExecutor(1), ThreadPoolExecutor(1)


def summarise(executor):
    return executor.submit(str, "summary").result()  # stuck: pool_starved


@mcp.tool()
async def pool_starved() -> str:
    return await asyncio.get_running_loop().run_in_executor(pool, summarise, pool)


@mcp.tool()
async def pool_starved_fixed() -> str:
    return await asyncio.get_running_loop().run_in_executor(pool, summarise, inner_pool)


def collect(inbox, done):
    inbox.get()  # stuck: own_thread
    done.set()


def collect_in_thread(*items):
    inbox, done = queue.Queue(), threading.Event()
    threading.Thread(target=collect, args=(inbox, done), daemon=True).start()
    for item in items:
        inbox.put(item)
    done.wait()
    return "collected"


@mcp.tool()
async def own_thread() -> str:
    return await asyncio.to_thread(collect_in_thread)


@mcp.tool()
async def own_thread_fixed() -> str:
    return await asyncio.to_thread(collect_in_thread, "item")


def import_under_lock():
    with decoys.registry_lock:
        import plugin

        return plugin.NAME


@mcp.tool()
async def lazy_import() -> str:
    return await asyncio.to_thread(import_under_lock)


@mcp.tool()
async def lazy_import_fixed() -> str:
    return (await asyncio.to_thread(importlib.import_module, "plugin")).NAME


def is_even(number):
    return number % 2 == 0


def count_down(number):
    while number != 0:  # stuck: spin_in_thread
        number -= 2 if is_even(number) else 4
    return "zero"


@mcp.tool()
async def spin_in_thread() -> str:
    return await asyncio.to_thread(count_down, 7)


@mcp.tool()
async def spin_in_thread_fixed() -> str:
    return await asyncio.to_thread(count_down, 8)


processes = ProcessPoolExecutor(1)


def halve(number):
    while number != 0:  # stuck: spin_in_process
        number -= 2
    return "halved"


@mcp.tool()
async def spin_in_process() -> str:
    return await asyncio.get_running_loop().run_in_executor(processes, halve, 7)


@mcp.tool()
async def spin_in_process_fixed() -> str:
    return await asyncio.get_running_loop().run_in_executor(processes, halve, 8)


def poll(states):
    while next(states, "pending") != "done":
        time.sleep(0.01)  # stuck: poll_in_thread
    return "done"


@mcp.tool()
async def poll_in_thread() -> str:
    return await asyncio.to_thread(poll, iter(["pending", "failed"]))


@mcp.tool()
async def poll_in_thread_fixed() -> str:
    return await asyncio.to_thread(poll, iter(["pending", "done"]))


if __name__ == "__main__":
    # A worker that is forked while a thread reads stdin can deadlock as it starts.
    processes.submit(int).result()
    mcp.run()
