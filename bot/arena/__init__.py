"""Measuring strength: matches, tournaments and Local Best Response."""
