"""Watches other websites, and makes an event of each real change."""
