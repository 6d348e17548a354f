"""The model of an opponent: their statistics, their type and their thresholds."""
