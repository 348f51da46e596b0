"""A low-level server that gets stuck in the stage of start-up that its argument names, or in none."""

import asyncio
import sys
import threading
import time
from contextlib import asynccontextmanager

import decoys
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

stage = sys.argv[1]
threading.Thread(target=decoys.flush_metrics, daemon=True).start()


def wait_for_licence():
    while stage == "import":
        time.sleep(0.1)  # stuck: import


async def connect():
    connected = asyncio.get_running_loop().create_future()
    if stage != "lifespan":
        connected.set_result("connection")
    return await connected  # stuck: lifespan


@asynccontextmanager
async def lifespan(server):
    async with decoys.lifespan(server):
        yield await connect()


wait_for_licence()
server = Server("startup", lifespan=lifespan)


@server.list_tools()
async def list_tools():
    return [types.Tool(name="echo", inputSchema={"type": "object"})]


@server.call_tool()
async def call_tool(name, _arguments):
    return [types.TextContent(type="text", text=name)]


async def main():
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


asyncio.run(main())
