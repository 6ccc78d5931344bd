"""From a fetched page to what is watched in it, and from two readings to a change. All of it is pure."""
