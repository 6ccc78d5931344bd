"""The crawl, the checks that read it, and their findings. Nothing here knows the database."""
