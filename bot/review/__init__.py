"""Putting a policy in a logged seat, to see where it would have played otherwise."""
