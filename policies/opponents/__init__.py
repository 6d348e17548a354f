"""Opponents: their types, a model of how each one plays, and players that imitate them."""
