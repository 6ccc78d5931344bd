"""Search Console."""
