"""Competition entries: building them, running inside them, and trying them out."""
