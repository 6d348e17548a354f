"""Watching a table: each finished hand goes to the profile of each opponent in it."""

import hashlib
import math
from collections.abc import Iterable, Sequence

import numpy as np

from games.policy import Context
from games.record import HandRecord
from games.rules.actions import FOLD, Action
from games.rules.game import Game
from games.support.arrays import Floats, Ints
from games.tendencies import Tendencies, tendencies_of
from games.view import View
from policies.agent.rival import Rival
from policies.blueprint.policy import BlueprintPolicy
from policies.opponents.profile import Observation, Profile
from policies.opponents.ranges import chance_of_kind
from policies.opponents.spots import Sighting
from policies.opponents.store import ProfileStore
from policies.opponents.types import Clusters, TypeLibrary

MOST_RIVALS = 200  # in memory; the one seen longest ago makes room

# A sound player strays from our blueprint now and then, and the model must win by a margin.
_STRAYING = 0.06
_HANDICAP = 0.02  # nats a turn


class Reader:
    def __init__(
        self, library: TypeLibrary, blueprint: BlueprintPolicy | None, store: ProfileStore | None
    ) -> None:
        self.library, self.blueprint, self.store = library, blueprint, store
        self.rivals: dict[tuple[str, str], Rival] = {}  # by name and kind of game
        self._clusters, self._context = Clusters(library), Context.seeded(0)

    def anchored(self, game: Game) -> bool:
        return self.blueprint is not None and self.blueprint.fits(game)

    def rival(self, game: Game, names: Sequence[str], position: int, ours: int = 0) -> Rival:
        """Without names, a player is known by where they sit, counted from our seat."""
        name = names[position] if names else f"seat {(position - ours) % game.players}"
        key = name, _kind_of(game)
        if key not in self.rivals:
            past = self.store.load(*key, game.rounds) if self.store and names else []
            self.rivals[key] = Rival(name, Profile(self._clusters, self.library.drift(game), past))
        return self.rivals[key]

    def watch(self, hand: HandRecord, positions: Sequence[int], ours: int = 0) -> None:
        """Learn of the players at `positions`."""
        counts, kind = tendencies_of(hand.betting), _kind_of(hand.game)
        for position in positions:
            rival = self.rival(hand.game, hand.names, position, ours)
            observation = self._observe(hand, position, rival.profile, counts[position])
            rival.add(observation, in_use=rival.warrant > 0 or not self.anchored(hand.game))
            self.rivals[rival.name, kind] = self.rivals.pop((rival.name, kind))
            if self.store and hand.names:
                self.store.add(rival.name, kind, _digest(hand, position), observation)
        while len(self.rivals) > MOST_RIVALS:
            del self.rivals[next(iter(self.rivals))]

    def _observe(
        self, hand: HandRecord, position: int, profile: Profile, counts: Tendencies
    ) -> Observation:
        """Score each account of the player on what they did, over the holdings that they may have.

        Only the kind of each action is scored: unusual sizes alone do not make a player weak.
        """
        game, sighting = hand.game, Sighting.of(hand, position)
        if not sighting.turns:
            return Observation(sighting, counts, game.players)
        hole = hand.holes[position] if sighting.shown else ()
        if hole:
            possible = np.array([game.holdings.index(hole)])
        else:
            possible = np.flatnonzero(game.holdings.unblocked(sum(hand.holes, hand.board)))

        def score(chances: Iterable[Floats | float]) -> float:
            return math.log(float(np.sum(math.prod(chances))) + 1e-300)

        modelled, stranger = (
            score(chance_of_kind(model, game, hand.board, it)[possible] for it in sighting.turns)
            for model in (profile.model, profile.stranger)
        )
        over_blueprint = 0.0
        if self.anchored(game):
            acts = [it for it in hand.turns() if it[0].position == position]
            sound = score(self._chance_if_sound(view, action, possible) for view, action in acts)
            over_blueprint = modelled - sound - _HANDICAP * len(acts)
        scores = round(over_blueprint, 3), round(modelled - stranger, 3)
        return Observation(sighting, counts, game.players, *scores)

    def _chance_if_sound(self, view: View, action: Action, possible: Ints) -> Floats | float:
        """For each possible holding, the chance that a sound player takes this kind of action."""
        assert self.blueprint is not None
        kind = "c" if action == FOLD and not view.to_call else action.kind
        if len(possible) == 1:
            view = view._replace(hole=view.game.holdings.all[possible[0]])
            mix = self.blueprint.decide(view, self._context).probabilities
            chance: Floats | float = sum([share for it, share in mix.items() if it.kind == kind])
        else:
            actions, table = self.blueprint.strategy(view, self._context)
            chance = (table @ np.array([it.kind == kind for it in actions], table.dtype))[possible]
        return (1 - _STRAYING) * chance + _STRAYING / (1 + (view.to_call > 0) + view.can_raise)


def _kind_of(game: Game) -> str:
    """Games of one kind share a profile, whatever the stakes and the number of seats."""
    cards = f"{game.suits}x{game.ranks} {game.hole_cards}+{game.board_cards}"
    return f"{'limit' if game.limit else 'no-limit'} {'holdem' if game.is_holdem else cards}"


def _digest(hand: HandRecord, position: int) -> str:
    """The same for every witness of a hand, so that it is stored once."""
    public = hand.number, hand.names, position, hand.board, hand.betting, hand.origin.id
    return hashlib.blake2b(ascii(public).encode(), digest_size=8).hexdigest()
