"""Showing text that came from outside."""

JOINERS = "\u200c\u200d"  # unseen, but many emoji and some scripts are spelt with them


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(it if it.isprintable() or it in JOINERS else ascii(it)[1:-1] for it in text)


def quoted(text: str, limit: int = 60) -> str:
    """A short quotation of some input, for an error message."""
    return f"'{printable(text[:limit])}{'...' if len(text) > limit else ''}'"
