"""Playing a finished entry briefly, cut off from everything that it did not bring."""
