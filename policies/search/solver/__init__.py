"""Range-against-range ICFR. Every module here but `tree` and `spot` imports numba."""
