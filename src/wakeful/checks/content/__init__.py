"""The checks of the Content agent."""
