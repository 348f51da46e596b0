"""Tools that stop the event loop or end the process. Each has a sound twin, whose name ends in `_fixed`."""

import asyncio
import os
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import decoys
from mcp.server.fastmcp import FastMCP
from twins import add_every_twin

mcp = FastMCP("loop", lifespan=decoys.lifespan, log_level="WARNING")
add_every_twin(mcp)


@mcp.tool()
async def sleep_on_loop() -> str:
    await asyncio.sleep(0.05)
    time.sleep(600)  # stuck: sleep_on_loop
    return "rested"


@mcp.tool()
async def sleep_on_loop_fixed() -> str:
    await asyncio.sleep(0.05)
    return "rested"


def run_helper(seconds):
    command = [sys.executable, "-c", f"import time; time.sleep({seconds})"]
    subprocess.run(command, stdin=subprocess.DEVNULL)  # stuck: child_on_loop
    return "ran"


@mcp.tool()
def child_on_loop() -> str:
    return run_helper(600)


@mcp.tool()
def child_on_loop_fixed() -> str:
    return run_helper(0)


async def fetch():
    return "fetched"


def fetch_and_wait(loop):
    return asyncio.run_coroutine_threadsafe(fetch(), loop).result()  # stuck: result_on_loop


@mcp.tool()
async def result_on_loop() -> str:
    return fetch_and_wait(asyncio.get_running_loop())


@mcp.tool()
async def result_on_loop_fixed() -> str:
    return await asyncio.to_thread(fetch_and_wait, asyncio.get_running_loop())


pool = ThreadPoolExecutor()


@mcp.tool()
async def worker_needs_loop() -> str:
    return pool.submit(fetch_and_wait, asyncio.get_running_loop()).result()  # stuck: worker_needs_loop


@mcp.tool()
async def worker_needs_loop_fixed() -> str:
    return await asyncio.wrap_future(pool.submit(fetch_and_wait, asyncio.get_running_loop()))


cache_lock, async_cache_lock = threading.Lock(), asyncio.Lock()
callers = []


@mcp.tool()
async def lock_across_await() -> str:
    callers.append("caller")
    with cache_lock:  # stuck: lock_across_await
        while len(callers) < 2:
            await asyncio.sleep(0.01)
    return "cached"


@mcp.tool()
async def lock_across_await_fixed() -> str:
    async with async_cache_lock:
        await asyncio.sleep(0.01)
    return "cached"


def skip_spaces(text, step):
    position = 0
    while text[position].isspace():  # stuck: spin_on_loop
        position += step
    return text[position:]


@mcp.tool()
def spin_on_loop() -> str:
    return skip_spaces(" word", 0)


@mcp.tool()
def spin_on_loop_fixed() -> str:
    return skip_spaces(" word", 1)


def is_words(pattern):
    return str(bool(re.match(pattern, "a" * 64 + "!")))  # stuck: regex


@mcp.tool()
async def regex() -> str:
    return await asyncio.to_thread(is_words, r"(a+)+$")


@mcp.tool()
async def regex_fixed() -> str:
    return await asyncio.to_thread(is_words, r"a+$")


@mcp.tool()
def hard_exit() -> str:
    os._exit(3)  # stuck: hard_exit


@mcp.tool()
def abort() -> str:
    os.abort()  # stuck: abort


@mcp.tool()
def soft_exit() -> str:
    sys.exit(3)  # stuck: soft_exit


if __name__ == "__main__":
    mcp.run()
