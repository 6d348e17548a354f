"""Regret minimisation: update rules over two compiled walks of a betting tree."""
