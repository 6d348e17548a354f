"""How a player plays, counted as poker trackers count it: each act with its opportunities."""

import operator
from typing import NamedTuple

from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting


class Tendencies(NamedTuple):
    """Counts over any number of hands. They add and subtract, so a window can roll."""

    hands: int = 0
    preflop_decisions: int = 0  # hands with a decision before the flop
    entered: int = 0  # of those, the hands with a call or raise; checking a blind is neither
    raised: int = 0
    three_bet_chances: int = 0  # faced exactly one raise before the flop, and could raise
    three_bets: int = 0
    three_bets_faced: int = 0  # made the first raise, and had to answer exactly one more
    folds_to_three_bet: int = 0
    flops: int = 0
    postflop_raises: int = 0  # bets too
    postflop_calls: int = 0
    postflop_checks: int = 0
    postflop_folds: int = 0  # to a bet
    bets_faced: int = 0  # after the flop
    showdowns: int = 0

    def __add__(self, other: "Tendencies") -> "Tendencies":  # type: ignore[override]
        return Tendencies(*map(operator.add, self, other))

    def __sub__(self, other: "Tendencies") -> "Tendencies":
        return Tendencies(*map(operator.sub, self, other))

    @property
    def vpip(self) -> float | None:
        """Like every rate here, in percent, and None where there was no opportunity."""
        return _percent(self.entered, self.preflop_decisions)

    @property
    def pfr(self) -> float | None:
        return _percent(self.raised, self.preflop_decisions)

    @property
    def three_bet(self) -> float | None:
        return _percent(self.three_bets, self.three_bet_chances)

    @property
    def fold_to_three_bet(self) -> float | None:
        return _percent(self.folds_to_three_bet, self.three_bets_faced)

    @property
    def postflop_moves(self) -> int:
        """Every action after the flop but checks."""
        return self.postflop_raises + self.postflop_calls + self.postflop_folds

    @property
    def aggression(self) -> float | None:
        """The aggression frequency: bets and raises, as a share of `postflop_moves`."""
        return _percent(self.postflop_raises, self.postflop_moves)

    @property
    def fold_to_bet(self) -> float | None:
        return _percent(self.postflop_folds, self.bets_faced)

    @property
    def went_to_showdown(self) -> float | None:
        return _percent(self.showdowns, self.flops)


def _percent(times: int, chances: int) -> float | None:
    return 100 * times / chances if chances else None


def tendencies_of(betting: Betting) -> list[Tendencies]:
    """Each position's counts for one finished hand."""
    counts = [{"hands": 1} for _ in range(betting.game.players)]
    saw_flop = betting.unfolded if betting.round else ()
    opener = -1
    for before, action in reversed(steps := betting.steps()):
        if before.round:
            saw_flop = before.unfolded
        elif action.kind == "r":
            opener = before.actor
    for before, action in steps:
        if before.round:
            _count_postflop(counts[before.actor], before, action)
        else:
            _count_preflop(counts[before.actor], before, action, before.actor == opener)
    for position in saw_flop:
        counts[position]["flops"] = 1
        counts[position]["showdowns"] = int(betting.showdown and position in betting.unfolded)
    return [Tendencies(**each) for each in counts]


def _count_preflop(counts: dict[str, int], before: Betting, action: Action, opened: bool) -> None:
    kind = action.kind
    counts["preflop_decisions"] = 1
    if kind == "r":
        counts["entered"] = counts["raised"] = 1
    elif kind == "c" and before.to_call:
        counts["entered"] = 1
    if before.raises == 1 and before.max_raise:
        counts["three_bet_chances"], counts["three_bets"] = 1, int(kind == "r")
    elif before.raises == 2 and opened:
        counts["three_bets_faced"], counts["folds_to_three_bet"] = 1, int(kind == "f")


def _count_postflop(counts: dict[str, int], before: Betting, action: Action) -> None:
    if before.to_call:
        counts["bets_faced"] = counts.get("bets_faced", 0) + 1
        act = "postflop_calls" if action.kind == "c" else "postflop_folds"
    else:
        act = "postflop_checks"  # folding to no bet gives up like a check, and answers nothing
    if action.kind == "r":
        act = "postflop_raises"
    counts[act] = counts.get(act, 0) + 1
