"""What can be learned from hands: results, luck and styles of play."""
