"""Contests in which each entrant plays the house on deals of their own."""
