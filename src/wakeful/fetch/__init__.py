"""Reading other servers safely and politely."""
