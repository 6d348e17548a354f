"""How far the study tools can be trusted.

python -m benchmarks.study flops FLOP.json ...    solve, beside another solver's answers
python -m benchmarks.study review PLURIBUS_LOG    what the review charges strong and weak players
python -m benchmarks.study labels POSTFLOP.csv    PokerBench's labels that it would call mistakes
"""

import argparse
import csv
import json
import random
import re
import time
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.support import print_markdown
from regretless import BadInput, HandRecord, load_policy, parse_cards, read_hands, review, solve
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.bot.study.judge import Judge
from regretless.bot.study.lines import LineReader, in_big_blinds
from regretless.bot.study.questions import read_betting
from regretless.cli.review_output import print_review
from regretless.games.rules.presets import SIX_MAX

TYPES = ("loose-aggressive", "loose-passive", "tight-aggressive", "tight-passive")


def flops(options: argparse.Namespace) -> None:
    rows, every = [], []
    for path in options.files:
        data, started = json.loads(path.read_text()), time.process_time()
        spot = {key: data[key] for key in ("board", "oop", "ip", "pot", "behind")}
        solved = solve(**spot, think=options.think or 3, jobs=1)
        seconds = time.process_time() - started
        figures = [_agreement(solved.at(node["after"]), node) for node in data["nodes"]]
        rows.append((path.stem, solved.solver, f"{seconds:.1f}", *_means(figures)))
        every += figures
    headings = ("Flop", "Solver", "CPU seconds", "Decisions", "Pot lost", "Frequency gap, points")
    print_markdown(headings, [*rows, ("All", "", "", *_means(every))])


def _agreement(solved, node: dict) -> tuple[float, float]:
    """The share of the pot lost by the reference's EVs, and the widest gap between how often the
    two whole ranges take an action."""
    if solved.actions != node["actions"]:
        raise ValueError(f"the trees differ after {node['after']!r}")
    weights, theirs, evs = (
        np.array([it[key] for it in node["holdings"].values()])
        for key in ("weight", "probabilities", "evs")
    )
    holdings, weights = solved.holdings, weights / weights.sum()
    ours = np.array([holdings[name]["probabilities"] for name in node["holdings"]])
    lost = weights @ (evs.max(axis=1) - (ours * evs).sum(axis=1)) / solved.betting.pot
    return lost, np.abs(solved.frequencies - weights @ theirs).max()


def _means(figures: list[tuple[float, float]]) -> tuple[int, str, str]:
    lost, gap = np.mean(figures, axis=0)
    return len(figures), f"{lost:.3%}", f"{100 * gap:.1f}"


def charges(options: argparse.Namespace) -> None:
    """Each type sits with five blueprints, as Pluribus sat with five professionals."""

    def sample(name: str) -> list[HandRecord]:
        if name not in TYPES:
            logged = [hand for hand in read_hands(options.files) if name in hand.names]
            return random.Random(options.seed).sample(logged, options.hands)
        seats = [Seat(f"{at}", load_policy("blueprint"), options.seed + at) for at in range(5)]
        seats.append(Seat(name, load_policy(name), options.seed + 5))
        return list(play_hands(SIX_MAX, seats, options.hands, options.seed))

    def row(name: str, hands: list[HandRecord]) -> tuple[object, ...]:
        found = review(hands, name, think=options.think, seed=options.seed, jobs=options.jobs)
        assert not found.left_out, found.left_out
        by_hand = Counter()
        for verdict in found.verdicts:
            by_hand[id(verdict.hand)] += 100 * (verdict.loss or 0)
        spread = 1.96 * np.std([by_hand[id(hand)] for hand in hands]) / found.hands**0.5
        mistakes = np.mean([it.disagrees for it in found.verdicts])
        if options.show:
            print_review(found.to_json())
        charge = f"{found.bb_per_100:.1f} ± {spread:.1f}"
        return name, found.hands, len(found.verdicts), f"{mistakes:.1%}", charge

    headings = ("Player", "Hands", "Decisions", "Mistakes", "Charged, bb per 100 hands")
    print_markdown(headings, (row(name, sample(name)) for name in options.players))


def labels(options: argparse.Namespace) -> None:
    with options.files[0].open(encoding="utf-8") as file:
        cases = random.Random(options.seed).sample(list(csv.DictReader(file)), options.hands)
    judge, verdicts = Judge(think=options.think, seed=options.seed), []
    judge.policy.prepare(SIX_MAX)
    for number, case in enumerate(cases):
        try:
            hand = _labelled_hand(case, number)
        except BadInput as error:
            print(f"left out: {error}")
        else:
            verdicts.append(judge.verdict(hand, len(hand.betting.steps()) - 1, in_full=False))
    groups = {it: [v for v in verdicts if v.street == it] for it in ("flop", "turn", "river")}
    rows = []
    for name, group in (groups | {"all": verdicts}).items():
        if group:
            share = np.mean([it.disagrees for it in group])
            spread = 1.96 * (share * (1 - share) / len(group)) ** 0.5
            lost = np.mean([100 * (it.loss or 0) / it.view.pot for it in group])
            rows.append((name, len(group), f"{share:.1%} ± {spread:.1%}", f"{lost:.1%}"))
    print_markdown(("Street", "Labels", "Called mistakes", "Pot charged a label"), rows)


def _labelled_hand(case: dict[str, str], number: int) -> HandRecord:
    """The hand as far as its labelled action. Sizes are rounded there, so some are made legal."""
    words = re.sub(r"([0-9.]+)bb", r"raises \1", case["preflop_action"]).split("/")
    line = ", ".join(f"{seat} {act}" for seat, act in zip(words[::2], words[1::2], strict=True))
    betting, reader = read_betting(SIX_MAX, "", line, True), LineReader({}, in_big_blinds(SIX_MAX))
    played = re.findall(r"(?:OOP|IP)_([A-Z]+)_?([0-9.]*)", case["postflop_action"])
    for verb, size in [*played, case["correct_decision"].partition(" ")[::2]]:
        sized = size and betting.nearest_raise(betting.round_base + 100 * float(size))
        betting = betting.after(sized or reader.action(betting, verb))
    hero = betting.previous
    if ("Flop", "Turn", "River")[hero.round - 1] != case["evaluation_at"]:
        raise BadInput(f"row {case['']}: its actions do not lead to its street")
    holes = tuple(parse_cards(case["holding"]) if at == hero.actor else () for at in range(6))
    board = parse_cards(case["board_flop"] + case["board_turn"] + case["board_river"])
    return HandRecord(number, tuple("abcdef"), betting, holes, board, (0,) * 6)


def main() -> None:
    measures = {"flops": flops, "review": charges, "labels": labels}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--hands", type=int, default=1000, help="of each player, or labels")
    parser.add_argument("--players", nargs="+", default=["Pluribus", *TYPES])
    parser.add_argument("--think", type=float)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print each review too")
    options = parser.parse_args()
    measures[options.measure](options)


if __name__ == "__main__":
    main()
