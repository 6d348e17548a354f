"""Live competitions and services: Chipzen, Open Poker and Slumbot."""
