"""How well the live opponent model predicts real players' actions after the flop.

    python -m benchmarks.prediction LOG... [--hands N] [--players NAME...]

Each player is watched from the other seat, from a cold start, and each action is predicted before
its hand is learned from. The rival predictor is the player's running frequencies.
"""

import argparse
import math
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.support import print_markdown
from regretless.games.record import HandRecord
from regretless.games.support.intervals import RunningMean
from regretless.games.support.jit import accelerate
from regretless.games.view import View
from regretless.policies.agent import Agent
from regretless.policies.opponents.leaks import class_of
from regretless.policies.opponents.model import sound_play
from regretless.replays.reading import read_hands

PSEUDO_COUNT = 0.5


class Watcher:
    """The other seat's view of one player."""

    def __init__(self, name: str) -> None:
        self.name, self.reader = name, Agent().reader
        self.frequencies = defaultdict(Counter)
        self.model, self.counted, self.evidence = RunningMean(), RunningMean(), RunningMean()
        self.advantage = RunningMean()  # by hand, since the actions of a hand are not independent

    def watch(self, full_hand: HandRecord) -> None:
        them = full_hand.names.index(self.name)
        hand, game = full_hand.seen_by(1 - them), full_hand.game
        profile, advantage = self.reader.profile(game, hand.names, them), 0.0
        whole = View(hand.betting, them, (), hand.board, hand.number, hand.names)
        actions = [action for view, action in hand.turns() if view.position == them]
        weights = game.holdings.unblocked(hand.holes[1 - them]).astype(float)
        for step, action in zip(self.reader.steps(whole, them, profile), actions, strict=True):
            view, share = step.spot, profile.leaks.shares[class_of(step.turn.spot)]
            weights *= game.holdings.unblocked(view.board)
            by_kind = sound_play(self.reader.blueprint, view.betting, view.board)
            sound = by_kind["fcr".index(action.kind)]
            modelled = weights @ (share * step.modelled + (1 - share) * sound) / weights.sum()
            weights *= step.likelihood
            if not view.round:
                continue
            seen = self.frequencies[view.round, view.to_call > 0]
            legal = "c" + "f" * (view.to_call > 0) + "r" * view.can_raise
            counted = (seen[action.kind] + PSEUDO_COUNT) / sum(
                seen[kind] + PSEUDO_COUNT for kind in legal
            )
            seen[action.kind] += 1
            self.model.add(-math.log(modelled))
            self.counted.add(-math.log(counted))
            advantage += math.log(modelled / counted)
        self.advantage.add(advantage)
        self.evidence.add(fmean(profile.leaks.shares))
        self.reader.watch(hand, [them], 1 - them)


def row(name, model, counted, advantage, evidence):
    per_action = advantage.count / max(model.count, 1)
    gain = f"{advantage.mean * per_action:+.3f} ± {advantage.ci95 * per_action:.3f}"
    losses = f"{model.mean:.3f}", f"{counted.mean:.3f}"
    return name, f"{model.count:,}", *losses, gain, f"{evidence.mean:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--hands", type=int, default=3000, help="at most, for each player")
    parser.add_argument("--players", nargs="*")
    arguments = parser.parse_args()
    accelerate()
    watchers: dict[str, Watcher] = {}
    for hand in read_hands(arguments.logs):
        for name in hand.names if hand.game.players == 2 else ():
            if name not in watchers and name in (arguments.players or [name]):
                watchers[name] = Watcher(name)
            if name in watchers and watchers[name].advantage.count < arguments.hands:
                watchers[name].watch(hand)

    rows, totals = [], [RunningMean() for _ in range(4)]
    for name, it in sorted(watchers.items()):
        means = it.model, it.counted, it.advantage, it.evidence
        rows.append(row(name, *means))
        for total, mean in zip(totals, means, strict=True):
            total.merge(mean)
    headings = ("Player", "Actions", "Model", "Frequencies", "Gain (nats)", "Mean leak")
    print_markdown(headings, [*rows, row("All", *totals)])


if __name__ == "__main__":
    main()
