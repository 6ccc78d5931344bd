"""What the owner adds to agents: MCP servers, skills, web search and a sandboxed shell."""
