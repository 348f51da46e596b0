"""Usage: sdk_client.py STILL_URL CHANGING_URL. Calls a tool on the first, and hears a change on the second."""

import asyncio
import json
import sys

from mcp import ClientSession, types
from mcp.client.streamable_http import streamablehttp_client

VALUES = {"string": "x", "integer": 3, "number": 0.5, "boolean": True}


async def main(still, changing):
    async with streamablehttp_client(still) as (read, write, _), ClientSession(read, write) as session:
        greeting = await session.initialize()
        await session.send_ping()
        tool = (await session.list_tools()).tools[0]
        arguments = {name: VALUES[schema["type"]] for name, schema in tool.inputSchema["properties"].items()}
        result = await session.call_tool(tool.name, arguments)

    changed = asyncio.Event()

    async def on_message(message):
        if isinstance(getattr(message, "root", None), types.ToolListChangedNotification):
            changed.set()

    async with (
        streamablehttp_client(changing) as (read, write, _),
        ClientSession(read, write, message_handler=on_message) as session,
    ):
        await session.initialize()
        await changed.wait()

    print(json.dumps({"server": greeting.serverInfo.name, "result": json.loads(result.content[0].text)}))


asyncio.run(main(*sys.argv[1:]))
