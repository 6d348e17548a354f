"""Open Poker: a six-seat cash game, over one WebSocket."""
