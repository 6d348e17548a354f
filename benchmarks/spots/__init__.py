"""Judging search on single spots, range against range, since whole matches are too noisy."""
