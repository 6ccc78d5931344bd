"""The checks of the GEO agent."""
