"""How a player plays, counted as poker trackers count it: each act with its opportunities."""

import operator
from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

from regretless.games.positions import position_names
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting

Steps = list[tuple[Betting, Action]]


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
    showdowns_won: int = 0  # some of the pot, at least
    steal_chances: int = 0  # folded to, in the cutoff, on the button or in the small blind
    steals: int = 0
    steals_faced: int = 0  # in a blind, with nobody else in
    folds_to_steal: int = 0
    four_bet_chances: int = 0  # faced exactly two raises before the flop, and could raise
    four_bets: int = 0
    cbet_chances: int = 0  # raised last before the flop, and could bet first on it
    cbets: int = 0
    cbets_faced: int = 0  # before anyone had raised it
    folds_to_cbet: int = 0
    check_raise_chances: int = 0  # checked, then faced a bet and could raise
    check_raises: int = 0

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

    @property
    def won_at_showdown(self) -> float | None:
        return _percent(self.showdowns_won, self.showdowns)

    @property
    def steal(self) -> float | None:
        return _percent(self.steals, self.steal_chances)

    @property
    def fold_to_steal(self) -> float | None:
        return _percent(self.folds_to_steal, self.steals_faced)

    @property
    def four_bet(self) -> float | None:
        return _percent(self.four_bets, self.four_bet_chances)

    @property
    def cbet(self) -> float | None:
        """The continuation bet, on the flop."""
        return _percent(self.cbets, self.cbet_chances)

    @property
    def fold_to_cbet(self) -> float | None:
        return _percent(self.folds_to_cbet, self.cbets_faced)

    @property
    def check_raise(self) -> float | None:
        return _percent(self.check_raises, self.check_raise_chances)


def _percent(times: int, chances: int) -> float | None:
    return 100 * times / chances if chances else None


def tendencies_of(betting: Betting, winners: Container[int] = ()) -> list[Tendencies]:
    """Each position's counts for one finished hand, whose pot went to `winners`."""
    counts: list[dict[str, int]] = [defaultdict(int, hands=1) for _ in range(betting.game.players)]
    steps = betting.steps()
    preflop = [step for step in steps if not step[0].round]
    postflop = steps[len(preflop) :]
    raisers = [before.actor for before, action in preflop if action.kind == "r"]
    if raisers or any(betting.game.blinds):  # a bomb pot has no decision before the flop
        _count_preflop(counts, preflop, raisers[0] if raisers else None)
    _count_postflop(counts, postflop, raisers[-1] if raisers else None)
    saw_flop = postflop[0][0].unfolded if postflop else betting.unfolded if betting.round else ()
    for position in saw_flop:
        counts[position]["flops"] = 1
        if betting.showdown and position in betting.unfolded:
            counts[position] |= {"showdowns": 1, "showdowns_won": int(position in winners)}
    return [Tendencies(**each) for each in counts]


def _count_preflop(counts: list[dict[str, int]], steps: Steps, opener: int | None) -> None:
    unopened, stealing = True, False
    for before, (kind, _) in steps:
        actor, raised, folded = before.actor, int(kind == "r"), int(kind == "f")
        own, position = counts[actor], position_names(len(counts))[actor]
        own["preflop_decisions"] = 1
        if raised:
            own["entered"] = own["raised"] = 1
        elif kind == "c" and before.to_call:
            own["entered"] = 1
        if before.raises == 1 and before.max_raise:
            own["three_bet_chances"], own["three_bets"] = 1, raised
        if before.raises == 2 and before.max_raise:
            own["four_bet_chances"], own["four_bets"] = 1, raised
        if before.raises == 2 and actor == opener:
            own["three_bets_faced"], own["folds_to_three_bet"] = 1, folded
        if stealing and position in ("SB", "BB"):
            own["steals_faced"], own["folds_to_steal"] = 1, folded
        may_steal = unopened and position in ("CO", "BTN", "SB") and before.max_raise > 0
        if may_steal:
            own["steal_chances"], own["steals"] = 1, raised
        if not folded:
            unopened, stealing = False, may_steal and kind == "r"


def _count_postflop(counts: list[dict[str, int]], steps: Steps, raiser: int | None) -> None:
    checked, continued = set[tuple[int, int]](), False
    for before, (kind, _) in steps:
        own, raised, owes = counts[before.actor], kind == "r", before.to_call
        if raised:
            own["postflop_raises"] += 1
        elif owes:
            own["postflop_calls" if kind == "c" else "postflop_folds"] += 1
        else:
            own["postflop_checks"] += 1  # folding to no bet gives up like a check
        own["bets_faced"] += bool(owes)
        if before.round == 1 and before.raises == 1 and continued:
            own["cbets_faced"], own["folds_to_cbet"] = 1, int(kind == "f")
        if before.round == 1 and not before.raises and before.actor == raiser and before.max_raise:
            own["cbet_chances"], own["cbets"], continued = 1, int(raised), raised
        if (turn := (before.round, before.actor)) in checked:
            checked.remove(turn)
            own["check_raise_chances"] += before.max_raise > 0
            own["check_raises"] += raised
        elif not owes and not raised:
            checked.add(turn)
