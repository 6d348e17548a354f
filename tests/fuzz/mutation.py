"""Damage that keeps most of a text's structure, and so reaches past a parser's first check."""

import re

_TOKEN = re.compile(rb'"[^"\n]*"|\'[^\'\n]*\'|\[[^][\n]*\]|\{[^{}\n]*\}|[\w.$-]+|.', re.DOTALL)
_ODD_VALUES = [
    *b'0 1 2 -1 255 0.5 -0.0 1e999 1e-999 nan NaN inf Infinity null true "" [] {} [[]]'.split(),
    *(b"9" * 17, b"9" * 30, b"9" * 400, b'"\\ud800"', b'"\\u001b[2J"', "²".encode(), b"\0", b""),
]


def mutated(data, rng):
    """Swap a token for an odd value or for another token, or drop, repeat or move a line."""
    if rng.random() < 0.2:
        lines = data.splitlines(keepends=True) or [b""]
        line = lines[at := rng.randrange(len(lines))]
        del lines[at : at + rng.randrange(2)]
        lines.insert(rng.randint(0, len(lines)), rng.choice([line, b""]))
        return b"".join(lines)
    tokens = _TOKEN.findall(data) or [b""]
    words = [at for at, token in enumerate(tokens) if len(token) > 1 or token.isalnum()]
    at = rng.choice(words) if words and rng.random() < 0.8 else rng.randrange(len(tokens))
    token = tokens[at]
    if len(token) > 2 and rng.random() < 0.5:
        tokens[at] = token[:1] + mutated(token[1:-1], rng) + token[-1:]
    else:
        tokens[at] = rng.choice(rng.choice([_ODD_VALUES, tokens]))
    return b"".join(tokens)
