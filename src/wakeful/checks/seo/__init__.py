"""The checks of the SEO agent."""
