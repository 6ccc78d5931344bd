"""The API, the pages and the hook receiver. Each parses, authorises, calls and renders."""
