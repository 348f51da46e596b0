"""Usage: sdk.py PORT. The Python SDK on /sse and /ws."""

import sys
import time

import uvicorn
from mcp.server.fastmcp import FastMCP
from mcp.server.websocket import websocket_server

server = FastMCP("python-sdk", log_level="ERROR")
sse_app = server.sse_app()


@server.tool()
async def block() -> str:
    time.sleep(600)
    return "late"


async def app(scope, receive, send):
    if scope["type"] != "websocket":
        return await sse_app(scope, receive, send)
    core = server._mcp_server
    async with websocket_server(scope, receive, send) as streams:
        await core.run(*streams, core.create_initialization_options())


uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="error")
