"""Plays a blueprint."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.rules.actions import CALL, Action, raise_to
from regretless.games.rules.game import Game
from regretless.games.strength.tables import tables
from regretless.games.strength.win_rates import win_rates
from regretless.games.support.arrays import Bools, Floats
from regretless.games.support.errors import BadInput
from regretless.games.view import View
from regretless.policies.artefact import Artefact
from regretless.policies.blueprint.defence import faces_all_in_overbet, minimum_defence
from regretless.policies.blueprint.following import JUST_CALL, Follower
from regretless.policies.blueprint.library import (
    require_structure,
    same_structure,
    shipped_blueprint,
    shipped_name,
)
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.solving.ranges import track_range

_NEARLY_THE_NUTS = 0.98


@lru_cache(maxsize=256)
def _shipped_follower(game: Game, push_fold: bool) -> Follower | None:
    name = shipped_name(game, push_fold)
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
        blueprint = self._follower_for(game).blueprint
        tables()
        blueprint.cards.buckets(game.holdings.deck[: game.board_size[-2:][0]])

    def locate(self, view: View, context: Context) -> tuple[Follower, int]:
        """The blueprint in use, and its node for the player to act (or JUST_CALL)."""
        betting = view.betting
        # Push or fold has no answer to a limp or a small raise.
        opening = betting.previous is None
        pushed = not betting.round and betting.raises == 1 and not betting.max_raise
        follower = self._follower_for(betting.game, push_fold=opening or pushed)
        return follower, follower.locate(view, context.seed)

    def decide(self, view: View, context: Context) -> Decision:
        follower, node = self.locate(view, context)
        if _defends(follower.blueprint, view):
            choices, chances = self.strategy(view, context)
            actions, row = list(choices), chances[view.game.holdings.index(view.hole)].tolist()
        elif node == JUST_CALL:
            actions, row = [CALL], [1.0]
        else:
            actions = follower.real_actions(node, view.betting)
            bucket = follower.blueprint.cards.bucket(view.hole, view.board)
            row = follower.blueprint.row(node, bucket)
        if _lacks_a_raise(view, actions) and _nuts(view)[view.game.holdings.index(view.hole)]:
            return Decision.always(raise_to(view.max_raise))
        total = sum(row)
        mix: dict[Action, float] = {}
        for action, weight in zip(actions, row, strict=True):
            mix[action] = mix.get(action, 0.0) + weight / total
        return Decision(mix)

    def strategy(self, view: View, context: Context) -> Strategy:
        follower, node = self.locate(view, context)
        if _defends(follower.blueprint, view):
            return minimum_defence(view, track_range(self, view, view.betting.actor, context))
        chances: Floats
        if node == JUST_CALL:
            actions, chances = [CALL], np.ones((len(view.game.holdings), 1))
        else:
            actions, blueprint = follower.real_actions(node, view.betting), follower.blueprint
            chances = blueprint.table(node).take(blueprint.cards.buckets(view.board), axis=0)
        return at_the_table(view, actions, chances)

    def _follower_for(self, game: Game, push_fold: bool = True) -> Follower:
        if self._own is not None:
            require_structure(game, self._own.blueprint.game, self._source)
            return self._own
        if (follower := _shipped_follower(game, push_fold)) is None:
            raise BadInput(
                f"no shipped blueprint fits this game ({game.describe()}): they cover heads-up "
                "hold'em with the usual blinds, Kuhn and Leduc. Play 'agent', or train one"
            )
        return follower


def at_the_table(view: View, actions: list[Action], chances: Floats) -> Strategy:
    """A tree's strategy over real actions: those that coincide merge, and the nuts can raise."""
    if _lacks_a_raise(view, actions):
        nuts = _nuts(view)[:, None]
        actions, chances = [*actions, raise_to(view.max_raise)], np.c_[chances * ~nuts, nuts]
    distinct = tuple(dict.fromkeys(actions))
    if len(distinct) < len(actions):
        chances = chances @ np.array([[one == it for it in distinct] for one in actions])
    return Strategy(distinct, chances)


def _defends(blueprint: Blueprint, view: View) -> bool:
    """A counter-strategy knows better what its opponent moves all-in with."""
    return faces_all_in_overbet(view.betting) and "against" not in blueprint.training


def _lacks_a_raise(view: View, actions: list[Action]) -> bool:
    """Whether the tree is out of chips or raises, though the real player is not."""
    return view.betting.max_raise > 0 and actions[-1].kind != "r"


def _nuts(view: View) -> Bools:
    return np.asarray(win_rates(view.game, view.board) >= _NEARLY_THE_NUTS)


def from_artefact(artefact: Artefact, path: Path) -> BlueprintPolicy:
    policy = BlueprintPolicy(Blueprint.from_artefact(artefact, path))
    policy._source = str(path)
    return policy
