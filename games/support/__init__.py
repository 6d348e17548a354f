"""Plumbing for every package: errors, files, seeds, intervals and compilation."""
