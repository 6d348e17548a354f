"""Coequal deals at work: simulated records, and contests that are dealt from a schedule."""
