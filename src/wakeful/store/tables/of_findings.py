"""A project's open findings."""
