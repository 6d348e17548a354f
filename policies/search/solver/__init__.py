"""The solver: whole ranges, with exact cards in the round in play, and cards or buckets later."""
