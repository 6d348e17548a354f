"""Live competitions and services: Chipzen, Open Poker, Slumbot and GTO Wizard."""
