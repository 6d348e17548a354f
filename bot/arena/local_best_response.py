"""Local Best Response (Lisý and Bowling, 2017): what it wins is a floor under exploitability."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from regretless.bot.arena.entrants import Entrant
from regretless.bot.arena.exploitability import AsPlayed, target_of
from regretless.bot.arena.plan import Match
from regretless.bot.arena.seats import ArenaSeat, Inspector
from regretless.bot.seat import Seat
from regretless.games.policy import Context, Decision, Policy, has_own_strategy
from regretless.games.rules.actions import CALL, FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.strength.equity import equities
from regretless.games.support.arrays import Bools, Floats
from regretless.games.support.errors import BadInput
from regretless.games.support.seeds import derive
from regretless.games.support.text import quoted
from regretless.games.view import View
from regretless.policies.expected_value import chances, expected_value, stakes
from regretless.policies.solving.ranges import likelihood_of, narrow

# Shares of the pot. All-in is always on the menu.
BET_SIZES = {"fcpa": (1.0,), "56": tuple(0.05 * 1.15**step for step in range(55))}
_TURN = 2
_GUESSES = 4  # at how the target reads a bet that is not in its tree
_SHORTLIST = 4  # raises that are worth more than one guess


class LocalBestResponse(Inspector):
    """Tracks the target's true range, and takes the action that pays best if nobody bets again.

    It asks the target with seeds of its own. Where the target reads a bet by a random draw, it
    therefore averages over several guesses at that draw.
    """

    def __init__(
        self, make_target: Callable[[], Policy], sizes: Sequence[float], first_round: int
    ) -> None:
        # A copy of its own, which cannot hold anything of the hand in play.
        self._target = self._copy = make_target()
        self._sizes, self._first_round = sizes, first_round
        self._think = 0.0
        self._contexts: list[Context] = []
        self._ranges: list[Floats] = []  # one for each guess; a single one until we raise
        self._tracked: Betting | None = None

    def meet(self, rivals: Sequence[Seat]) -> None:
        (rival,) = rivals
        self._think = rival.context.think
        if rival.policy.learns:  # only the one at the table knows what it has learned
            self._target = rival.policy
        if not has_own_strategy(self._target):
            self._target = AsPlayed(ArenaSeat(rival.name, self._target, seed=0, think=0.0))

    def prepare(self, game: Game) -> None:
        if not self._copy.learns:
            self._copy.prepare(game)

    def close(self) -> None:
        self._copy.close()

    def decide(self, view: View, context: Context) -> Decision:
        if view.round < self._first_round:
            return Decision.always(CALL)
        if not self._contexts:
            cheap = self._target.exact_strategy and not view.game.limit
            self._contexts = [
                Context.seeded(derive(context.seed, "guess", guess), self._think)
                for guess in range(_GUESSES if cheap else 1)
            ]
        self._track(view)
        evs = self._evs(view)
        return Decision({max(evs, key=evs.__getitem__): 1.0}, evs)

    def _track(self, view: View) -> None:
        """Bring the ranges up to date with the steps since our last decision in this hand."""
        steps = view.betting.steps()
        start = next((at for at, step in enumerate(steps) if step[0] is self._tracked), None)
        possible = view.game.holdings.unblocked(view.hole + view.board)
        ranges = [np.ones(len(possible))] if start is None else self._ranges
        ranges = [_among(weights, possible) for weights in ranges]
        for before, action in steps[start:]:
            if before.actor != view.position:
                spot = view.public_at(before)
                ranges = [
                    _narrow(weights, likelihood_of(self._target, spot, action, context), possible)
                    for weights, context in zip(ranges, self._contexts, strict=False)
                ]
            elif action.kind == "r" and len(ranges) == 1:
                ranges *= len(self._contexts)
        self._ranges, self._tracked = ranges, view.betting

    def _evs(self, view: View) -> dict[Action, float]:
        """By action, in the order that settles ties."""
        betting, equity = view.betting, equities(view.game, view.hole, view.board)
        weights = np.sum(self._ranges, axis=0)
        evs = {CALL: float(expected_value(chances(weights, equity), stakes(betting, CALL)))}
        if view.to_call:
            evs[FOLD] = 0.0
        if not view.can_raise:
            return evs
        sizes = [*map(view.pot_raise, self._sizes), betting.nearest_raise(view.max_raise)]
        raises, guesses = list(dict.fromkeys(sizes)), range(len(self._contexts))
        if len(raises) > _SHORTLIST and len(guesses) > 1:
            rough = {size: self._ev_of_raise(view, size, equity, guesses[:1]) for size in raises}
            raises = sorted(raises, key=rough.__getitem__, reverse=True)[:_SHORTLIST]
        return evs | {size: self._ev_of_raise(view, size, equity, guesses) for size in raises}

    def _ev_of_raise(self, view: View, action: Action, equity: Floats, guesses: range) -> float:
        spot = view.public_at(view.betting.after(action))
        amounts, total, mass = stakes(view.betting, action), 0.0, 0.0
        for guess in guesses:
            weights = self._ranges[guess % len(self._ranges)]
            folds = self._target.strategy(spot, self._contexts[guess]).chance_of(FOLD)
            odds = chances(weights, equity, np.where(weights, folds, 0))
            share = float(weights.sum())
            total, mass = total + share * float(expected_value(odds, amounts)), mass + share
        return total / mass


def _among(weights: Floats, possible: Bools) -> Floats:
    left = weights * possible
    return left if left.any() else possible * weights.max()


def _narrow(weights: Floats, likelihood: Floats, possible: Bools) -> Floats:
    """Not rescaled to 1, so that a guess which explains the action better comes to weigh more."""
    likelihood = np.where(possible, likelihood, 0)
    return narrow(weights, likelihood) * max(float(weights @ likelihood), 1e-9 * weights.sum())


def lbr_match(
    game: Game,
    target: str | Entrant,
    bets: str,
    hands: int,
    seed: int,
    think: float | None = 0.0,
    first_round: int | None = None,
    match_hands: int | None = None,
) -> Match:
    """A match of Local Best Response, first, against `target`.

    Before `first_round`, counted from 0, it only calls: by default the turn in hold'em.
    """
    if bets not in BET_SIZES:
        raise BadInput(f"LBR's bets are {' or '.join(BET_SIZES)}, not {quoted(bets)}")
    if game.players != 2:
        raise BadInput(f"Local Best Response needs a game for two, not {game.describe()}")
    entrant = target_of(target)
    if first_round is None:
        first_round = _TURN if game.is_holdem else 0
    if not 0 <= first_round < game.rounds:
        raise BadInput(f"LBR can start in round 1 to {game.rounds}, not {first_round + 1}")
    make = partial(LocalBestResponse, entrant.make, BET_SIZES[bets], first_round)
    return Match(game, (Entrant(f"lbr-{bets}", make), entrant), hands, seed, think, match_hands)
