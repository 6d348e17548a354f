"""Who sits at a hosted table: guests over a connection, and the house's own bots."""
