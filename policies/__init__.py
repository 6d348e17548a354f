"""How to choose an action, and how to train the artefacts that the choice rests on."""
