"""What the model of an opponent knows about one of their turns, and about one of their hands."""

from bisect import bisect
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from regretless.games.positions import STREETS
from regretless.games.record import HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Floats
from regretless.policies.opponents.levels import levels_in, street_of

# A choice is a fold, a call, or a raise of one of four sizes.
FOLDS, CALLS, RAISES = 0, 1, 2
RAISE_SIZES = (0.45, 0.9, 2.0, 1e9)  # shares of the pot; the last is all-in
CHOICES = RAISES + len(RAISE_SIZES)
_SIZE_EDGES = (0.62, 1.4, 4.0)

USUAL_BET = 0.75  # of the pot
_USUAL_POT = 6.0  # big blinds
_OVERBET = 0.7  # log of twice the usual bet

FEATURES = (
    *("always", *STREETS, "opening", "in position", "initiative", "crowd"),
    *("faced", *(f"faced {street}" for street in STREETS)),
    *("size", "preflop size", "overbet", "reraised", "pot"),
)


class Setting(NamedTuple):
    """The part of a spot that stays the same through a round's bets."""

    street: int
    opening: bool = False  # owes the blind, and nobody has raised
    in_position: bool = False  # acts last after the first round
    initiative: int = 0  # the last raise of earlier rounds: 1 theirs, -1 another's, 0 none
    rivals: int = 1

    @classmethod
    def of(cls, betting: Betting, position: int) -> "Setting":
        """For a later turn than the actor's, those who come between are taken to fold."""
        game, initiative, state = betting.game, 0, betting
        while (before := state.previous) is not None and not initiative:
            if state.last.kind == "r" and before.round < betting.round:
                initiative = 1 if before.actor == position else -1
            state = before
        opening = not betting.raises and position == betting.actor and betting.to_call > 0
        steps = range(1, (position - betting.actor) % game.players)
        between = [(betting.actor + it) % game.players for it in steps]
        left = [at for at in betting.unfolded if at not in between or not betting.behind(at)]
        last = position == last_to_act(game, left, betting.round)
        return cls(street_of(game, betting.round), opening, last, initiative, len(left) - 1)


class Spot(NamedTuple):
    setting: Setting
    bet: float  # faced, as a share of the pot before it; 0 if none
    raises: int  # so far in this round
    pot: float  # before the bet, in big blinds
    can_raise: bool

    @classmethod
    def of(cls, betting: Betting) -> "Spot":
        actor, reach = betting.actor, betting.game.all_in[betting.actor]
        beyond_reach = sum([put - reach for put in betting.put if put > reach])
        pot = max(betting.pot - beyond_reach - betting.to_call, 1)
        bet = betting.to_call / pot if betting.raises else 0.0
        size, can_raise = pot / betting.game.big_blind, betting.max_raise > 0
        return cls(Setting.of(betting, actor), bet, betting.raises, size, can_raise)

    @property
    def can_fold(self) -> bool:
        return self.bet > 0 or self.setting.opening


class Turn(NamedTuple):
    round: int
    spot: Spot
    choice: int


class Sighting(NamedTuple):
    """One player's part in one hand."""

    turns: tuple[Turn, ...]
    shown: tuple[int, ...] = ()  # the level of their holding in each round they played, if known

    @classmethod
    def of(cls, hand: HandRecord, position: int) -> "Sighting":
        turns, hole, game = turns_of(hand.betting, position), hand.holes[position], hand.game
        if not turns or len(hole) != game.hole_cards:
            return cls(turns)
        holding, rounds = game.holdings.index(hole), range(turns[-1].round + 1)
        return cls(turns, tuple([int(levels_in(game, hand.board, at)[holding]) for at in rounds]))


def last_to_act(game: Game, positions: Iterable[int], round_: int) -> int:
    return max(positions, key=lambda at: (at - game.first_player[round_]) % game.players)


def turns_of(betting: Betting, position: int) -> tuple[Turn, ...]:
    steps = betting.steps()
    return tuple([turn_of(before, action) for before, action in steps if before.actor == position])


@lru_cache(maxsize=2048)
def turn_of(betting: Betting, action: Action) -> Turn:
    spot = Spot.of(betting)
    # Casino rules allow a fold with no bet, which says no more than a check.
    choice = max(choice_of(betting, action), FOLDS if spot.can_fold else CALLS)
    return Turn(betting.round, spot, choice)


def choice_of(betting: Betting, action: Action) -> int:
    if action.kind != "r":
        return FOLDS if action.kind == "f" else CALLS
    if action.to == betting.game.all_in[betting.actor] and not betting.game.limit:
        return CHOICES - 1
    return RAISES + bisect(_SIZE_EDGES, (action.to - betting.top) / (betting.pot + betting.to_call))


def features(setting: Setting, bet: Floats, raises: int, pot: Floats) -> Floats:
    """[spot, feature] for spots that differ only in their amounts."""
    faced = bet > 0
    size = np.log(np.where(faced, bet.clip(0.1, 200) / USUAL_BET, 1))
    terms = np.empty((6, len(bet)))
    terms[0], terms[1], terms[2], terms[3] = 1, faced, size, np.maximum(size - _OVERBET, 0)
    terms[4], terms[5] = faced * (raises > 1), np.log(pot / _USUAL_POT) / 2
    return np.asarray(terms.T @ _design(setting))


@lru_cache(maxsize=8192)
def features_of(spot: Spot) -> Floats:
    return np.asarray(
        features(spot.setting, np.array([spot.bet]), spot.raises, np.array([spot.pot]))[0]
    )


@cache
def _design(setting: Setting) -> Floats:
    """[term, feature]: what each term of `features` adds."""
    street, later = STREETS[setting.street], setting.street > 0
    terms: list[dict[str, float]] = [
        {
            "always": 1,
            street: 1,
            "opening": setting.opening,
            "in position": later * (setting.in_position - 0.5),
            "initiative": setting.initiative,
            "crowd": np.log(setting.rivals),
        },
        # Initiative tells who bets first, and has no bearing on the answer to a bet.
        {"faced": 1, f"faced {street}": 1, "initiative": -setting.initiative},
        {"size": 1, "preflop size": not later},
        {"overbet": 1},
        {"reraised": 1},
        {"pot": later},
    ]
    return np.array([[term.get(name, 0) for name in FEATURES] for term in terms], dtype=float)
