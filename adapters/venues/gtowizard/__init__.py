"""The GTO Wizard benchmark: heads-up no-limit, 200 big blinds deep, over HTTP."""
