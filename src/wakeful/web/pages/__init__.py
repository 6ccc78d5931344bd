"""The web app's pages. They read the database, and make every change through the API."""
