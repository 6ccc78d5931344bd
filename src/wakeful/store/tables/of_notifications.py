"""Whom to notify, and what was sent."""
