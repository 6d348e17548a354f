"""Records of games, each a deal and its score."""
