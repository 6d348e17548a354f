"""Poker as text: ACPC files and states, ranges, JSON hands, and hands and reasons in words."""
