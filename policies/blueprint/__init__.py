"""Blueprints: strategies trained offline on an abstract game, and how they meet a real one."""
