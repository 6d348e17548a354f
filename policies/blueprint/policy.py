"""Plays a blueprint."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.rules.actions import CALL, FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.strength.tables import tables
from regretless.games.strength.win_rates import win_rates
from regretless.games.support.arrays import Bools, Floats
from regretless.games.support.errors import BadInput
from regretless.games.view import View
from regretless.policies.artefact import Artefact
from regretless.policies.blueprint.defence import minimum_defence, trained_defence
from regretless.policies.blueprint.following import JUST_CALL, Follower
from regretless.policies.blueprint.library import (
    require_structure,
    same_structure,
    shipped_blueprint,
    shipped_name,
)
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.blueprint.widths import Shift, shift_between, shifted
from regretless.policies.solving.translation import faces_all_in, stack_in_play
from regretless.policies.solving.tree import RAISED

_NEARLY_THE_NUTS = 0.98
_VISITS_TO_KNOW_AN_ALL_IN = 100_000  # hundreds for each class, since such a call is a close thing


@lru_cache(maxsize=256)
def _shipped_follower(game: Game, push_fold: bool, stack: int | None) -> Follower | None:
    name = shipped_name(game, push_fold, stack)
    return None if name is None else _follower(shipped_blueprint(name))


@lru_cache(maxsize=16)
def _follower(blueprint: Blueprint) -> Follower:
    return Follower(blueprint)


class BlueprintPolicy(Policy):
    """A user's blueprint, or else the shipped one that suits each hand's effective stack."""

    def __init__(self, blueprint: str | Path | Blueprint | None = None) -> None:
        self._source = "this blueprint" if isinstance(blueprint, Blueprint) else str(blueprint)
        if blueprint is not None and not isinstance(blueprint, Blueprint):
            blueprint = Blueprint.load(Path(str(blueprint)))
        self._own = None if blueprint is None else _follower(blueprint)

    def fits(self, game: Game) -> bool:
        if self._own is None:
            return shipped_name(game) is not None
        return same_structure(game, self._own.blueprint.game)

    def blueprint_for(self, game: Game) -> Blueprint | None:
        return self._follower_for(game).blueprint if self.fits(game) else None

    def prepare(self, game: Game) -> None:
        follower = self._follower_for(game)
        tables()
        follower.blueprint.cards.buckets(game.holdings.deck[: game.board_size[-2:][0]])
        follower.similar  # noqa: B018

    def locate(self, view: View, context: Context) -> tuple[Follower, int]:
        """The blueprint in use, and its node for the player to act (or JUST_CALL)."""
        betting = view.betting
        if betting.game.players > 2:
            follower = self._follower_for(betting.game, not betting.round, stack_in_play(betting))
        else:  # push or fold has no answer to a limp or a small raise
            pushed = not betting.round and betting.raises == 1 and not betting.max_raise
            follower = self._follower_for(betting.game, betting.previous is None or pushed)
        return follower, follower.locate(view, context.seed)

    def decide(self, view: View, context: Context) -> Decision:
        follower, node = self.locate(view, context)
        if (actions := _trained_actions(follower, node, view.betting)) is None:
            choices, chances = self.strategy(view, context)
            row = chances[view.game.holdings.index(view.hole)].tolist()
            return Decision(dict(zip(choices, row, strict=True)))
        if _lacks_a_raise(view, actions) and _nuts(view)[view.game.holdings.index(view.hole)]:
            return Decision.always(view.pot_raise(1))
        row = follower.blueprint.row(node, follower.blueprint.cards.bucket(view.hole, view.board))
        total = sum(row)
        mix: dict[Action, float] = {}
        for action, weight in zip(actions, row, strict=True):
            mix[action] = mix.get(action, 0.0) + weight / total
        return Decision(mix)

    def strategy(self, view: View, context: Context) -> Strategy:
        follower, node = self.locate(view, context)
        chances: Floats
        actions, chances = [CALL], np.ones((len(view.game.holdings), 1))
        if node != JUST_CALL:
            actions, blueprint = follower.real_actions(node, view.betting), follower.blueprint
            if shift := _shift(follower, node, view.betting):
                chances = shifted(blueprint, node, view.board, shift).copy()
            else:
                chances = blueprint.strategy(node, view.board)
        if _defends(follower, node, view.betting):
            if _knows_all_in(follower, node, view):
                calls = trained_defence(self, view, context, 1 - chances[:, 0])
            else:
                calls = minimum_defence(self, view, context)
            actions, chances = [FOLD, CALL], np.column_stack([1 - calls, calls])
        return at_the_table(view, actions, chances)

    def _follower_for(
        self, game: Game, push_fold: bool = True, stack: int | None = None
    ) -> Follower:
        if self._own is not None:
            require_structure(game, self._own.blueprint.game, self._source)
            return self._own
        if (follower := _shipped_follower(game, push_fold, stack)) is None:
            raise BadInput(
                f"no shipped blueprint fits this game ({game.describe()}): they cover no-limit "
                "hold'em, heads-up limit, Kuhn and Leduc. Play 'agent', or train one"
            )
        return follower


def at_the_table(view: View, actions: list[Action], chances: Floats) -> Strategy:
    """A tree's strategy over real actions: those that coincide merge, and the nuts can raise."""
    if _lacks_a_raise(view, actions):
        nuts = _nuts(view)[:, None]
        actions, chances = [*actions, view.pot_raise(1)], np.c_[chances * ~nuts, nuts]
    distinct = tuple(dict.fromkeys(actions))
    if len(distinct) < len(actions):
        chances = chances @ np.array([[one == it for it in distinct] for one in actions])
    return Strategy(distinct, chances)


@lru_cache(maxsize=1024)
def _trained_actions(follower: Follower, node: int, betting: Betting) -> list[Action] | None:
    """The node's actions at the table, if its strategy is played as trained. The list is shared."""
    if node == JUST_CALL or _defends(follower, node, betting) or _shift(follower, node, betting):
        return None
    return follower.real_actions(node, betting)


def _defends(follower: Follower, node: int, betting: Betting) -> bool:
    """Whether this is an all-in, really or in the tree."""
    if not (betting.raises and betting.to_call and _is_no_limit_holdem(betting.game)):
        return False
    if "against" in follower.blueprint.training:  # it knows what its opponent moves in with
        return False
    return node == JUST_CALL or follower.node(node).commitment >= 1 or faces_all_in(betting)


def _knows_all_in(follower: Follower, node: int, view: View) -> bool:
    """Only before the flop does a tree see the cards as they are."""
    if view.round or node == JUST_CALL or follower.node(node).commitment < 1:
        return False
    same_line = follower.tree.raises[node] == view.betting.raises
    return bool(same_line and follower.blueprint.visits[node] >= _VISITS_TO_KNOW_AN_ALL_IN)


def _shift(follower: Follower, node: int, betting: Betting) -> Shift | None:
    if not _is_no_limit_holdem(betting.game):
        return None
    shift = shift_between(follower.node(node), follower.game, betting)
    if shift and betting.round and betting.game.players == 2:
        # Mapping at random already answers a bet that lies between two of the tree's.
        below_all = shift.price > 1 and follower.tree.kind[node - 1] != RAISED
        return shift if below_all else None
    return shift


def _is_no_limit_holdem(game: Game) -> bool:
    return not game.limit and game.is_holdem


def _lacks_a_raise(view: View, actions: list[Action]) -> bool:
    """Whether the tree is out of chips or raises, though the real player is not."""
    return view.betting.max_raise > 0 and actions[-1].kind != "r"


def _nuts(view: View) -> Bools:
    return np.asarray(win_rates(view.game, view.board) >= _NEARLY_THE_NUTS)


def from_artefact(artefact: Artefact, path: Path) -> BlueprintPolicy:
    policy = BlueprintPolicy(Blueprint.from_artefact(artefact, path))
    policy._source = str(path)
    return policy
