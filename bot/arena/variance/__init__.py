"""Taking luck out of results without moving their mean."""
