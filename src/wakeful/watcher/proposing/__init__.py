"""Finding a spec for a page: candidates, what a person picked, and repair after a redesign."""
