"""Self-hosted agents that wake up on their own."""
