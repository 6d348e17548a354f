"""Showing text that came from outside."""


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quoted(text: str, limit: int = 60) -> str:
    """A short quotation of some input, for an error message."""
    return f"'{printable(text[:limit])}{'...' if len(text) > limit else ''}'"
