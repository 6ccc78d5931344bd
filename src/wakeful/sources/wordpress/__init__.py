"""Polls a WordPress site through its REST API."""
