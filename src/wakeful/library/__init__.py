"""The built-in agents, as data."""
