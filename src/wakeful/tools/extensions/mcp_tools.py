"""An MCP server's stored tools, as the model is offered them."""

from wakeful.chats.tools import Done, Shown
from wakeful.prose import clipped
from wakeful.store.transactions import Reader, Row
from wakeful.tools.extensions.mcp_servers import StoredTool, servers_of, tools_of
from wakeful.tools.tool import Definition, Use


def mcp_tools(db: Reader, agent_id: str) -> list[Definition]:
    return [_definition(server, tool) for server in servers_of(db, agent_id) for tool in tools_of(server)]


def _definition(server: Row, tool: StoredTool) -> Definition:
    async def run(use: Use) -> Done:
        if use.assignment is None and use.call.has_outside_text and not tool.read_only:
            use.needs_approval("This chat has read outside text, and the tool may change or send something.")
        answer = await use.kit.extensions.mcp.call(server.id, tool.own_name, use.call.arguments)
        return Done(answer, Shown(title=f"Used {clipped(tool.own_name, 100)} of {server.name}"))

    # A server's claim that a tool only reads neither spares the approval nor lets a crash repeat the call.
    return Definition(
        tool.name, tool.description, tool.parameters, run, in_chat="ask", in_run="ask", acts=True
    )
