"""Models that were set in the app."""
