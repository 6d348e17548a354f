"""Solving a flop, turn or river that a user describes."""
