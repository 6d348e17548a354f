"""How good a hand is: the evaluator, equity and win rates."""
