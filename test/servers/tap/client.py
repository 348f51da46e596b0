"""The Python SDK as a client: echoes a large text through the command that it is given."""

import asyncio
import os
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

TEXT = "h\u00e9llo \u65e5\u672c\u8a9e \U0001f600 " * 20_000


async def main():
    server = StdioServerParameters(command=sys.argv[1], args=sys.argv[2:], env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        result = await session.call_tool("echo", {"message": TEXT})
        print("same" if result.content[0].text == "Echo: " + TEXT else "altered")


asyncio.run(main())
