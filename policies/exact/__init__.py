"""Exact answers for games small enough to walk in full."""
