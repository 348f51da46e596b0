"""A server for `fastmcp run`. `search_fixed` is the sound twin of `search`."""

import asyncio
import threading

from fastmcp import FastMCP

mcp = FastMCP("on-fastmcp")


def load_index(loaded):
    loaded.wait()  # stuck: search
    return "index"


@mcp.tool
async def search() -> str:
    return await asyncio.to_thread(load_index, threading.Event())


@mcp.tool
async def search_fixed() -> str:
    loaded = threading.Event()
    loaded.set()
    return await asyncio.to_thread(load_index, loaded)
