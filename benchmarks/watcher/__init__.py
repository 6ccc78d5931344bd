"""The watcher, measured from outside a real server. It needs Linux."""
