"""A quick, seeded share of what `python -m tests.fuzz` does at length."""

import random

import pytest

from regretless.games.support.errors import BadInput
from tests.fuzz.mutation import mutated
from tests.fuzz.targets import TARGETS

TRIES = 150


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_refused_or_usable(name):
    check, samples = TARGETS[name]
    for sample in samples:
        check(sample)
    rng, refused = random.Random(name), 0
    for _ in range(TRIES):
        try:
            check(mutated(rng.choice(samples), rng))
        except BadInput:
            refused += 1
    assert 0 < refused < TRIES
