"""Deep CFR. Only `fitting` and `trainer` need JAX."""
