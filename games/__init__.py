"""Cards, hand strength, rules and notation, and the types that every other package shares."""
