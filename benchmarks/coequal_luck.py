"""How much of the luck between two equal hold'em players each way of dealing removes.

It does what a host does: simulate, classify and deal. Then every deal of the schedule is played
afresh against the blueprint: by the blueprint, and by a player that the classes never saw.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.support import print_markdown
from regretless.bot.arena.entrants import entrant_of
from regretless.coequal.classifying import Settings, classify
from regretless.coequal.contest.drawing import draw_schedule
from regretless.coequal.contest.schedule import Hand, position_in
from regretless.coequal.records.holdem import parse_deal
from regretless.coequal.records.reading import read_records
from regretless.coequal.records.writing import write_records
from regretless.coequal.simulation.holdem import play_at_table, replay
from regretless.coequal.simulation.runs import Simulation
from regretless.games.notation.gamefile import load_game
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.seeds import derive

WAYS = ("random", "any two of a class", "coequal schedule", "identical")
HOUSE = "blueprint"
_RESAMPLES = 1000

Pair = tuple[Hand, Hand]  # a slot


def moments_of(first: Floats, second: Floats, labels: Ints) -> Floats:
    """[moment, slot], from [slot, play] scores on the two deals of each slot.

    The mean, then what each of WAYS adds to the variance of a difference. Every pair of plays
    counts: across all deals, across a class, across a slot, and within a deal.
    """
    scores = np.stack([first, second])
    means, squares = scores.mean(axis=2), (scores**2).mean(axis=2).sum(axis=0)
    deals = 2 * np.bincount(labels)[labels]
    classmates = (np.bincount(labels, means.sum(axis=0))[labels] - means) / (deals - 1)
    in_class = squares - (means * classmates).sum(axis=0)
    in_slot = squares - 2 * means.prod(axis=0)
    in_deal = scores.var(axis=2, ddof=1).sum(axis=0)
    return np.stack([means.mean(axis=0), squares, in_class, in_slot, in_deal])


def variances(moments: Floats) -> Floats:
    """By way of dealing, of the difference between two players' results in one hand."""
    mean, squares, *others = moments.mean(axis=1)
    return np.array([squares - 2 * mean**2, *others])


def _figures(moments: Floats) -> Floats:
    found = variances(moments)
    removed = 100 * (1 - found / found[0])
    relative, share = np.sqrt(found / found[0]), 100 * removed / removed[-1]
    return np.stack([np.sqrt(found), relative, removed, share], axis=1)


def _rows(moments: Floats) -> Iterator[list[str]]:
    """The intervals come from resampling the slots."""
    rng, slots = np.random.default_rng(0), moments.shape[1]
    draws = [_figures(moments[:, rng.integers(slots, size=slots)]) for _ in range(_RESAMPLES)]
    forms = (("{:.1f}", ""), ("{:.3f}", ""), ("{:.1f}", "%"), ("{:.0f}", "%"))
    for way, values, spreads in zip(WAYS, _figures(moments), 1.96 * np.std(draws, 0), strict=True):
        cells = [
            form.format(value) + (f" ± {form.format(spread)}" if spread > 1e-9 else "") + unit
            for (form, unit), value, spread in zip(forms, values, spreads, strict=True)
        ]
        yield [way, *cells]


def scheduled_pairs(simulation: Simulation, seed: int) -> list[Pair]:
    """The slots of the longest schedule for two, in random order."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "records.csv")
        write_records(file, simulation.source, simulation.run())
        classes = classify(read_records(file), Settings(check=False)).classes
    hands = sum(len(it.deals) // 2 for it in classes.classes)
    print(
        f"{simulation.deals:,} deals, each played {simulation.plays} times, make "
        f"{len(classes.classes)} classes; {classes.left_out} are in none. "
        f"The schedule has {hands:,} slots.\n"
    )
    contestants = draw_schedule(classes, ["a", "b"], hands, seed).contestants.values()
    first, second = (sorted(it, key=lambda hand: hand.slot) for it in contestants)
    return list(zip(first, second, strict=True))


def against_house(game: Game, policy: str, pairs: list[Pair], plays: int, seed: int) -> Floats:
    """[slot, contestant, play]: position 0's fresh scores, with the blueprint as the house."""
    scores, house = np.zeros((len(pairs), 2, plays)), entrant_of(HOUSE)
    for parity in range(2):
        deals = [parse_deal(hand.deal) for pair in pairs[parity::2] for hand in pair]
        dice, seats = derive(seed, "fresh", policy, parity), [house, house]
        seats[position_in(parity)] = entrant_of(policy)
        if policy == HOUSE:
            played = replay(game, house, deals, plays, dice)
        else:
            played = play_at_table(game, seats, deals, plays, dice)
        scores[parity::2] = played.reshape(-1, 2, plays)
    return scores


def report(game: Game, policy: str, pairs: list[Pair], plays: int, seed: int) -> None:
    scores = against_house(game, policy, pairs, plays, seed)
    moments = moments_of(scores[:, 0], scores[:, 1], np.array([it.label for it, _ in pairs]))
    print(f"`{policy}` against `{HOUSE}`, {plays} fresh plays of each deal:\n")
    figures = ("Deviation, big blinds", "Relative", "Variance removed", "Of what identical removes")
    print_markdown(("Deals", *figures), _rows(moments))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="hunl")
    parser.add_argument("--deals", type=int, default=20_000)
    parser.add_argument("--plays", type=int, default=50)
    parser.add_argument("--other", default="tight-aggressive", help="a policy, or none")
    parser.add_argument("--other-plays", type=int, default=4)
    parser.add_argument("--seed", type=int, default=11)
    options = parser.parse_args()
    game, seed = load_game(options.game), options.seed
    pairs = scheduled_pairs(Simulation(game, options.deals, options.plays, seed=seed), seed)
    report(game, HOUSE, pairs, options.plays, seed)
    if options.other != "none":
        report(game, options.other, pairs, options.other_plays, seed)


if __name__ == "__main__":
    main()
