"""Polls the site itself, for publishes, outages and languages."""
