"""Independent random streams from one seed, so that no result depends on the order of work."""

import hashlib
import secrets


def fresh_seed() -> int:
    """A seed for a run that was given none. It fits a JSON number."""
    return secrets.randbits(53)


def derive(seed: int, *labels: int | str) -> int:
    """A 64-bit seed that depends only on `seed` and the labels."""
    text = "/".join(map(str, (seed, *labels)))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


def uniform(seed: int, *labels: int | str) -> float:
    """A draw from [0, 1) that depends only on `seed` and the labels."""
    return (derive(seed, *labels) >> 11) / 2**53
