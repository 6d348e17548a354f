"""Chipzen: elimination matches with rising blinds, over WebSockets."""
