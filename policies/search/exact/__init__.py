"""Solving two players' hand to its end, with every card. `solver` is the way in."""
