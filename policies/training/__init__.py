"""Offline training. Nothing that plays may import this package."""
