"""Learning opponent types and clones from hand records."""
