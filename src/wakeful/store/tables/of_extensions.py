"""What the owner has added to agents: MCP servers, skills and web search."""

import sqlalchemy as sa

from wakeful.store.columns import Json, Text, Time, identity, metadata, optional, owner, required

mcp_servers = sa.Table(
    "mcp_servers",
    metadata,
    *identity(),
    owner("project_id", "projects.id"),
    owner("agent_id", "agents.id"),
    required("name", Text),
    required("sealed_connection", Text),
    # What may be shown of the connection.
    required("outline", Json),
    required("tools", Json),
    required("left_out", Json),
    optional("error", Text),
    required("listed_at", Time),
    sa.UniqueConstraint("agent_id", "name"),
)

skills = sa.Table(
    "skills",
    metadata,
    *identity(),
    owner("project_id", "projects.id"),
    owner("agent_id", "agents.id"),
    required("name", Text),
    required("description", Text),
    required("paths", Json),
    # Last, so that SQLite reads the other columns without passing it.
    required("files", Json),
    sa.UniqueConstraint("agent_id", "name"),
)

# The installation's SearXNG.
search_engines = sa.Table(
    "search_engines",
    metadata,
    required("kind", Text, primary_key=True),
    required("url", Text),
)
