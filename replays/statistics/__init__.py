"""What hands add up to: results, luck and styles of play."""
