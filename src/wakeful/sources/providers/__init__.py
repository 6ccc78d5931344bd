"""One adapter for each sender of webhooks: it verifies, names the delivery, and maps it to events."""
