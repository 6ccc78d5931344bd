"""Everything that can be watched and is not a web page."""
