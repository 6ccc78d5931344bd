"""What the owner has added to agents: MCP servers, skills and web search."""
