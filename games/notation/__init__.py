"""ACPC text: game files, betting strings and match states."""
