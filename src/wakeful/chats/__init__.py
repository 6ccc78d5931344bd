"""Agents, their messages, the turns they take, and what needs a person."""
