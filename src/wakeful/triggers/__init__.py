"""Events and the rules that match them. Pure: nothing here knows the database."""
