"""The agent: a blueprint that it leaves as far as its read of an opponent warrants."""
