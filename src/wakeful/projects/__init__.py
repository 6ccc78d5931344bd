"""Projects, with their entries, secrets and sign-ins."""
