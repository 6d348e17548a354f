"""Schedules drawn from classes, and the results of playing them."""
