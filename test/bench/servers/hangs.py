import asyncio
import time

from mcp.server.fastmcp import FastMCP

server = FastMCP("hangs")


@server.tool(annotations={"readOnlyHint": True})
def echo(message: str) -> str:
    return message


@server.tool()
async def wait() -> None:
    await asyncio.Event().wait()


@server.tool()
def block() -> None:
    time.sleep(60)


@server.tool()
def spin() -> None:
    while True:
        pass


server.run()
