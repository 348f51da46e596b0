"""Lets one run try all of a fixture's sound twins."""


def add_every_twin(mcp):
    @mcp.tool()
    async def every_twin() -> str:
        twins = [tool.name for tool in await mcp.list_tools() if tool.name.endswith("_fixed")]
        for name in twins:
            await mcp.call_tool(name, {})
        return twins[-1]
