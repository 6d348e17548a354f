"""What runs: the live session and its clock, the arena and the hosted table."""
