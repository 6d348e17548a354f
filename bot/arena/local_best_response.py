"""Local Best Response (Lisý and Bowling, 2017): what it wins is a floor under exploitability."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np

from regretless.bot.arena.entrants import Entrant
from regretless.bot.arena.exploitability import AsPlayed, target_of
from regretless.bot.arena.plan import Match
from regretless.bot.arena.seats import ArenaSeat, Inspector
from regretless.bot.arena.variance.showdowns import exact_showdown
from regretless.bot.seat import Seat
from regretless.games.cards import Cards
from regretless.games.policy import Context, Decision, Policy, Strategy, has_own_strategy
from regretless.games.rules.actions import CALL, FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.strength.equity import equities
from regretless.games.strength.evaluator import strengths_on
from regretless.games.strength.run_outs import run_outs
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput
from regretless.games.support.jit import accelerate
from regretless.games.support.seeds import derive
from regretless.games.support.text import quoted
from regretless.games.view import View
from regretless.policies.expected_value import Chances, chances, spots_to_answer, value_at_table
from regretless.policies.solving.translation import nearest

# Shares of the pot. All-in is always on the menu.
BET_SIZES = {"fcpa": (1.0,), "56": tuple(0.05 * 1.15**step for step in range(55))}
_TURN = 2
_GUESSES = 4  # at how the target reads a bet that is not in its tree
_RUN_OUTS = 480  # against several opponents
_RULED_OUT = 1e-9  # what is left of a range after an action that a guess cannot explain
_DECIMALS = 6  # of a chip: values any closer are a tie


class LocalBestResponse(Inspector):
    """Tracks the target's true ranges, and takes the action that pays best if nobody bets again.

    It asks the target with seeds of its own. Where the target reads a bet by a random draw, it
    therefore averages over several guesses at that draw. Heads-up it chooses for all its holdings
    at once, so that the match can be scored range against range.
    """

    exact_strategy = False  # a line that was not played would cost more questions

    def __init__(
        self, make_target: Callable[[], Policy], sizes: Sequence[float], first_round: int
    ) -> None:
        # A copy of its own, which cannot hold anything of the hand in play.
        self._copy, self._sizes, self.first_round = make_target(), sizes, first_round
        self._targets: dict[str, Policy] = {}
        self._think = 0.0
        self._contexts: list[Context] = []
        self._hand = -1
        self._answers: dict[tuple[Betting, Cards, int], Strategy] = {}
        self._choices: dict[tuple[Betting, Cards], tuple[list[Action], Floats]] = {}

    def meet(self, rivals: Sequence[Seat]) -> None:
        for rival in rivals:
            self._think = rival.context.think
            # Only the one at the table knows what it has learned.
            target = rival.policy if rival.policy.learns else self._copy
            if not has_own_strategy(target):
                target = AsPlayed(ArenaSeat(rival.name, target, seed=0, think=0.0))
            self._targets[rival.name] = target

    def prepare(self, game: Game) -> None:
        self.true_strategy = _by_ranges(game)
        if game.is_holdem:
            accelerate()  # its questions about whole ranges repay that within a few hands
        if not self._copy.learns:
            self._copy.prepare(game)

    def close(self) -> None:
        self._copy.close()

    def decide(self, view: View, context: Context) -> Decision:
        if view.round < self.first_round:
            return Decision.always(CALL)
        actions, values = self._values(view, context)
        ours = values[:, view.game.holdings.index(view.hole) if _by_ranges(view.game) else 0]
        evs = dict(zip(actions, ours.tolist(), strict=True))
        return Decision({actions[ours.argmax()]: 1.0}, evs)

    def strategy(self, view: View, context: Context) -> Strategy:
        if not _by_ranges(view.game):
            return super().strategy(view, context)
        if view.round < self.first_round:
            return Strategy((CALL,), np.ones((len(view.game.holdings), 1)))
        actions, values = self._values(view, context)
        used, best = np.unique(values.argmax(axis=0), return_inverse=True)
        return Strategy(tuple(actions[it] for it in used), np.eye(len(used))[best])

    def expected_folds(self, spot: View) -> Floats:
        return np.asarray(self._likelihoods(spot, FOLD).mean(axis=0))

    def _values(self, view: View, context: Context) -> tuple[list[Action], Floats]:
        """The actions, in the order that settles ties, and [action, our holding] -> chips."""
        if not self._contexts:
            cheap = self._copy.exact_strategy and has_own_strategy(self._copy)
            guesses = range(_GUESSES if cheap and not view.game.limit else 1)
            seeds = [derive(context.seed, "guess", guess) for guess in guesses]
            self._contexts = [Context.seeded(seed, self._think) for seed in seeds]
        if view.hand != self._hand:
            self._hand, self._answers, self._choices = view.hand, {}, {}
        if not _by_ranges(view.game):
            return self._work_out(view)
        if (key := (view.betting, view.board)) not in self._choices:
            self._choices[key] = self._work_out(view)
        return self._choices[key]

    def _work_out(self, view: View) -> tuple[list[Action], Floats]:
        betting = view.betting
        sizes = [*map(view.pot_raise, self._sizes), betting.nearest_raise(view.max_raise)]
        actions = list(dict.fromkeys([CALL, *sizes]))
        ranges = {at: self._range(view, at) for at in betting.unfolded if at != view.position}
        whole = {at: weights.sum(axis=0) for at, weights in ranges.items()}
        staying = {at: np.tile(weights, (len(actions), 1)) for at, weights in whole.items()}
        for row, action in enumerate(actions):
            for spot in spots_to_answer(betting.after(action)):
                folds = self._likelihoods(view.public_at(spot), FOLD)
                staying[spot.actor][row] = (ranges[spot.actor] * (1 - folds)).sum(axis=0)
        totals = np.array([[action.to] for action in actions])
        worth = _for_every_holding if _by_ranges(view.game) else _for_one_holding
        values = worth(view, totals, whole, staying).round(_DECIMALS)
        if view.to_call:
            return [CALL, FOLD, *actions[1:]], np.insert(values, 1, 0.0, axis=0)
        return actions, values

    def _range(self, view: View, position: int) -> Floats:
        """[guess, holding]. A guess that explains the actions better comes to weigh more."""
        seen = view.board if _by_ranges(view.game) else view.hole + view.board
        weights = np.tile(view.game.holdings.unblocked(seen) * 1.0, (len(self._contexts), 1))
        raised = False
        for before, action in view.betting.steps():
            if before.actor == position:
                narrowed = weights * self._likelihoods(view.public_at(before), action, raised)
                explained = narrowed.any(axis=1, keepdims=True)
                weights = np.where(explained, narrowed, _RULED_OUT * weights)
                weights /= weights.max()
            raised |= before.actor == view.position and action.kind == "r"
        return weights

    def _likelihoods(self, spot: View, action: Action, raised: bool = True) -> Floats:
        """[guess, holding]: the chance of `action`. Until we have `raised`, one guess will do."""
        rows = []
        for guess, context in enumerate(self._contexts if raised else self._contexts[:1]):
            if (key := (spot.betting, spot.board, guess)) not in self._answers:
                name = spot.names[spot.position] if spot.names else ""
                self._answers[key] = self._targets.get(name, self._copy).strategy(spot, context)
            answer = self._answers[key]
            rows.append(answer.chance_of(nearest(spot.betting, action, answer.actions) or action))
        return np.where(spot.game.holdings.unblocked(spot.board), rows, 0.0)


def _by_ranges(game: Game) -> bool:
    return game.players == 2 and game.hole_cards <= 2


def _for_every_holding(
    view: View, totals: Floats, whole: dict[int, Floats], staying: dict[int, Floats]
) -> Floats:
    """[action, our holding]. The first action is a call, to which their whole range stays."""
    [(rival, ranges)] = staying.items()
    # Many sizes get the same answer, which need be swept only once.
    distinct: dict[bytes, int] = {}
    firsts = [distinct.setdefault(row.tobytes(), at) for at, row in enumerate(ranges)]
    swept, places = np.unique(firsts, return_inverse=True)
    met, leads = exact_showdown(view.game, view.board).meet(
        rival, np.array([whole[rival], *ranges[swept]])
    )
    odds = Chances.of(met[0], met[1:][places], (met - leads)[1:][places] / 2)
    return np.asarray(value_at_table(view.betting, totals, {rival: odds}))


def _for_one_holding(
    view: View, totals: Floats, whole: dict[int, Floats], staying: dict[int, Floats]
) -> Floats:
    """[action, 1]. Several opponents are met run-out by run-out, since they share the board."""
    if len(whole) == 1:
        shares = equities(view.game, view.hole, view.board)[None]
        possible = np.ones_like(shares)
    else:
        shares, possible = _by_run_out(view.game, view.hole, view.board)
    odds, likely = {}, np.ones(len(shares))
    for at, weights in whole.items():
        folds = 1 - staying[at] / np.where(weights, weights, 1)
        odds[at] = chances(
            weights.astype(shares.dtype), shares, folds.astype(shares.dtype), possible
        )
        likely *= possible @ weights.astype(shares.dtype) + _RULED_OUT
    values = np.asarray(value_at_table(view.betting, totals, odds))
    return np.asarray(values @ likely / likely.sum())[:, None]


@lru_cache(maxsize=2)
def _by_run_out(game: Game, hole: Cards, board: Cards) -> tuple[Floats, Floats]:
    """Each [run-out, their holding]: our share of the pot, and whether they can have it."""
    strengths = strengths_on(game.holdings, run_outs(game, board, hole, _RUN_OUTS))
    ours, possible = strengths[:, [game.holdings.index(hole)]], strengths > 0
    points = ((strengths < ours) & possible).view(np.uint8) + ((strengths <= ours) & possible)
    return points * np.float32(0.5), possible.astype(np.float32)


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
    """A match of Local Best Response, first, against `target` in every other seat.

    Before `first_round`, counted from 0, it only calls: by default the turn in heads-up hold'em.
    """
    if bets not in BET_SIZES:
        raise BadInput(f"LBR's bets are {' or '.join(BET_SIZES)}, not {quoted(bets)}")
    entrant = target_of(target)
    if first_round is None:
        first_round = _TURN if game.is_holdem and game.players == 2 else 0
    if not 0 <= first_round < game.rounds:
        raise BadInput(f"LBR can start in round 1 to {game.rounds}, not {first_round + 1}")
    make = partial(LocalBestResponse, entrant.make, BET_SIZES[bets], first_round)
    table = [Entrant(f"lbr-{bets}", make), *[entrant] * (game.players - 1)]
    return Match(game, table, hands, seed, think, match_hands)
