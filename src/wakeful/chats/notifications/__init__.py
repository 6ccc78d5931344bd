"""Reports, decisions and failures, sent out through Apprise."""
