"""Commands. They call the API, or run checks once. Heavy imports are lazy."""
