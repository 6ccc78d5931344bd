"""Visibility in AI answers."""
