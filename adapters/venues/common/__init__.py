"""What the venues share: rebuilding hands, answering turns, pacing, keys and the wire."""
