"""A project's open findings, across its routines."""
