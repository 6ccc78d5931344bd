"""An agent's edits to the site's repository, which wait for review."""
