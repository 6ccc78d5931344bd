"""A project's figures from Google Search Console, by its API or from an export."""
