"""Changes that wait for review."""
