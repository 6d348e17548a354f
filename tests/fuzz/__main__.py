"""Fuzzes one parser with atheris, guided by coverage: `python -m tests.fuzz phh-log --minutes 3`.

It needs `pip install atheris`. An input that fails is saved in build/fuzz, beside the corpus.
"""

import argparse
import contextlib
import logging
import random
import sys
from pathlib import Path

import atheris

PARSERS = [
    "regretless.adapters",
    "regretless.games.notation",
    "regretless.games.rules",
    "regretless.games.support.parsing",
    "regretless.replays",
]
LOADERS = [
    "regretless.policies.artefact",
    "regretless.policies.blueprint.model",
    "regretless.policies.network.model",
]

with atheris.instrument_imports(include=[*PARSERS, *LOADERS]):
    from regretless.games.support.errors import BadInput
    from tests.fuzz.mutation import mutated
    from tests.fuzz.targets import TARGETS


def mutate(data, most, seed):
    rng = random.Random(seed)
    return mutated(data, rng)[:most] if rng.random() < 0.7 else atheris.Mutate(data, most)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--minutes", type=float, default=3)
    options = parser.parse_args()
    check, samples = TARGETS[options.target]
    corpus = Path("build", "fuzz", options.target)
    corpus.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(samples):
        (corpus / f"sample-{number}").write_bytes(sample)

    def run(data):
        with contextlib.suppress(BadInput):
            check(data)

    logging.disable()
    flags = [f"-max_total_time={60 * options.minutes:.0f}", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), *flags, "-timeout=10"], run, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
