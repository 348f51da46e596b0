"""Faults of a server on the Python SDK. The arguments name the tools to serve, and --sound mends them."""

import asyncio
import sys
import time

from mcp.server.fastmcp import FastMCP
from mcp.types import ToolAnnotations

SOUND = "--sound" in sys.argv
NAMES = [word for word in sys.argv[1:] if word != "--sound"]
mcp = FastMCP("fixture", log_level="WARNING")


def tool(function):
    if function.__name__ in NAMES:
        mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))(function)
    return function


connections = asyncio.Semaphore(3)


@tool
async def find(title: str) -> str:
    await connections.acquire()  # The pool runs dry here.
    if not title:
        if SOUND:
            connections.release()
        raise ValueError("The title is empty.")
    connections.release()
    return title


@tool
def blocking() -> str:
    time.sleep(0.4)
    return "done"


mcp.run()
