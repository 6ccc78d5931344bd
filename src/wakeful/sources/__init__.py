"""Where a project's events come from: providers' hooks, and polls of its site and its repository."""
