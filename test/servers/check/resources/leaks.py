"""One fault a tool, and a thread that keeps the server from exiting. With --sound it is its own twin."""

import subprocess
import sys
import threading
from collections import deque

import anyio
from mcp.server.fastmcp import FastMCP
from mcp.types import ToolAnnotations

SOUND = "--sound" in sys.argv
server = FastMCP("leaks", log_level="ERROR")
tool = server.tool(annotations=ToolAnnotations(readOnlyHint=True))
never = threading.Event()
pages = deque(maxlen=100 if SOUND else None)
children = []


@tool
def page() -> str:
    pages.append(b"x" * 400_000)
    return "done"


@tool
async def garbage() -> str:
    cycle = [b"x" * 100_000]
    cycle.append(cycle)
    await anyio.sleep(0)
    return "done"


@tool
def notify() -> str:
    child = subprocess.Popen(["true"], stdin=subprocess.DEVNULL)
    if SOUND:
        child.wait()
    else:
        children.append(child)
    return "done"


threading.Thread(target=never.wait, daemon=SOUND).start()
server.run()
