"""Real-time search: solving the spot that is really on the table."""
