"""Hand logs in and out, what can be learned from them, and the viewer."""
