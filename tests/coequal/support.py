"""Records with known classes, and small contests."""

import importlib
import random

import numpy as np
from typer.testing import CliRunner

from regretless.coequal.classes import Classes, DealClass
from regretless.coequal.records.holdem import deal_key, parse_deal
from regretless.coequal.records.reading import Records
from regretless.coequal.records.source import Source
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.presets import HUNL

CARDS = (
    "[3, 3, 4, 5, 6, 7, 7, 8, 9, T, J, Q, K, A, A, 2, D] "
    "[3, 4, 4, 5, 5, 6, 8, 8, 9, T, T, J, Q, K, K, 2, X] "
    "[3, 4, 5, 6, 6, 7, 8, 9, 9, T, J, J, Q, Q, A, 2, 2] [7, K, A]"
)
SCORES = (-96, -24, -12, 2, 6, 12, 24, 48, 96, 192)  # one in each of the paper's ten bins


def planted(sizes, plays=50, seed=0):
    """Records and each pattern's class. A class shares its scores with the two beside it."""
    rng, truth = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    rng.shuffle(truth)
    patterns = np.repeat(np.arange(len(truth)), plays)
    bins = truth[patterns] + rng.choice([-1, 0, 1], len(patterns), p=[0.25, 0.5, 0.25])
    scores = np.array(SCORES, dtype=float)[bins % len(SCORES)]
    return Records([f"deal {at}" for at in range(len(truth))], patterns, scores), truth


def records_of(*scores_by_pattern):
    patterns = np.repeat(np.arange(len(scores_by_pattern)), list(map(len, scores_by_pattern)))
    keys = [f"deal {at}" for at in range(len(scores_by_pattern))]
    return Records(keys, patterns, np.concatenate(scores_by_pattern).astype(float))


def holdem_classes(sizes=(12, 12, 12)):
    """Random deals with made-up means: class k has 10k, 10k + 0.1 and so on."""
    rng, classes = random.Random(0), []
    for label, size in enumerate(sizes):
        deals = {deal_key(shuffled_deal(HUNL, rng)): 10 * label + at / 10 for at in range(size)}
        classes.append(DealClass(label, f"class {label}", 1.0, [1.0], deals))
    return Classes(Source("holdem", HUNL), "staged", [], classes, 0)


def were_dealt(hands, keys):
    pairs = zip(hands, map(parse_deal, keys), strict=True)
    return all(
        (hand.holes, hand.board) == (deal.holes, deal.board[: len(hand.board)])
        for hand, deal in pairs
    )


def command(name, *arguments):
    """A command's output, without the cost of a new process. Its errors are raised."""
    app = importlib.import_module(f"regretless.cli.commands.{name}").app
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout
