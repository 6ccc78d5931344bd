"""The HTTP API. Each route parses, calls one function of a feature, and answers."""
