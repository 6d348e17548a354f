"""Holding a player to a strategy: one that the user writes out, or a stored profile's."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from regretless.bot.study.solve.sizes import turns
from regretless.bot.study.solve.start import Start
from regretless.games.cards import Cards
from regretless.games.holdings import HOLDEM
from regretless.games.notation.ranges import parse_range
from regretless.games.policy import Context, Policy
from regretless.games.rules.actions import CALL, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.games.support.user_data import profiles_path
from regretless.games.view import View
from regretless.policies.opponents.reader import Reader
from regretless.policies.opponents.store import ProfileStore
from regretless.policies.opponents.types import shipped_types
from regretless.policies.solving.translation import nearest
from regretless.policies.solving.tree import Menu

Locks = dict[tuple[Betting, Cards], Floats]


class Lock(NamedTuple):
    betting: Betting
    chances: dict[Action, Floats]  # by holding

    def table(self, actions: Sequence[Action]) -> Floats:
        never = np.zeros(len(HOLDEM))
        return np.column_stack([self.chances.get(action, never) for action in actions])


def parse_lock(start: Start, text: str) -> Lock:
    """Such as `check, bet 33% > raise 3x: 77,KQs:0.5; fold: 22-66; call`.

    An action takes its range out of what those before it left, and one with no range takes all
    that is left. What none takes checks or calls.
    """
    place, _, plan = text.rpartition(">")
    betting = start.play(start.root, place, "--lock")
    chances, left = dict[Action, Floats](), np.ones(len(HOLDEM))
    for item in [*plan.split(";"), "c"]:
        words, _, hands = item.partition(":")
        action = start.action(betting, words.strip(), "--lock")
        taken = np.minimum(parse_range(hands), left) if hands.strip() else left
        chances[action], left = chances.get(action, 0) + taken, left - taken
    return Lock(betting, chances)


def stored_player(name: str, game: Game, profiles: Path | None) -> Policy:
    """Plays as the agent has come to think that `name` does."""
    path = profiles or profiles_path()
    with closing(ProfileStore(path)) as store:
        if not (path.is_file() and store.knows(name)):
            raise BadInput(f"{path} has no profile of {quoted(name)}")
        return Reader(shipped_types(), None, store).profile(game, [name], 0).model


def following(policy: Policy, position: int, root: Betting, board: Cards, menu: Menu) -> Locks:
    """Every turn of `position`. From a flop, only those on it: its run-outs are too many."""
    last_round, locks = root.round if len(board) == 3 else root.game.rounds, Locks()
    for state in turns(root, menu, last_round):
        if state.actor != position:
            continue
        later = [(*board, card) for card in HOLDEM.deck if card not in board]
        for dealt in [board] if state.round == root.round else later:
            strategy = policy.strategy(View(state, position, (), dealt), Context.seeded(0))
            actions = menu(state)
            moved = [nearest(state, it, actions) or CALL for it in strategy.actions]
            onto = np.array([[it == action for action in actions] for it in moved])
            locks[state, dealt] = (strategy.probabilities @ onto).astype(np.float32)
    return locks
