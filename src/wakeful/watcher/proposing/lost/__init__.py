"""Looks in a redesigned page for what the last snapshot had."""
