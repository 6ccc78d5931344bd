"""What the site checks cost."""
