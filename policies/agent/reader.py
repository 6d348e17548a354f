"""Watching a table: each finished hand goes to the profile of each opponent in it."""

from collections.abc import Sequence

from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.tendencies import tendencies_of
from regretless.policies.agent.evidence import score_hand
from regretless.policies.agent.rival import Rival
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.opponents.profile import Observation, Profile
from regretless.policies.opponents.spots import Sighting
from regretless.policies.opponents.store import Account, ProfileStore
from regretless.policies.opponents.types import Clusters, TypeLibrary

MOST_RIVALS = 200  # in memory; the one seen longest ago makes room


class Reader:
    def __init__(
        self, library: TypeLibrary, blueprint: BlueprintPolicy | None, store: ProfileStore | None
    ) -> None:
        self.library, self.blueprint, self.store = library, blueprint, store
        self.rivals: dict[tuple[str, str], Rival] = {}  # by name and kind of game
        self._clusters = Clusters(library)

    def rival(self, game: Game, names: Sequence[str], position: int, ours: int = 0) -> Rival:
        """Without names, a player is known by where they sit, counted from our seat."""
        name = names[position] if names else f"seat {(position - ours) % game.players}"
        key = name, kind_of(game)
        if key not in self.rivals:
            past = self.store.load(*key, game.rounds) if self.store and names else []
            profile = Profile(self._clusters, self.library.drift(game), past)
            self.rivals[key] = Rival(name, profile, game)
        return self.rivals[key]

    def watch(self, hand: HandRecord, positions: Sequence[int], ours: int | None) -> None:
        """Learn of the players at `positions`, from our seat or else from a log."""
        counts, kind = tendencies_of(hand.betting), kind_of(hand.game)
        fits = self.blueprint and hand.game.players == 2 and self.blueprint.fits(hand.game)
        anchor = self.blueprint if fits else None
        for position in positions:
            rival = self.rival(hand.game, hand.names, position, ours or 0)
            rival.game = hand.game
            sighting = Sighting.of(hand, position)
            scores = score_hand(hand, position, sighting, rival.profile, anchor)
            observation = Observation(sighting, counts[position], hand.game.players, scores)
            rival.add(observation, in_use=anchor is None or rival.warrant > 0)
            self.rivals[rival.name, kind] = self.rivals.pop((rival.name, kind))
            if self.store and hand.names:
                self.store.add(rival.name, kind, Account.of(hand, ours), observation)
        while len(self.rivals) > MOST_RIVALS:
            del self.rivals[next(iter(self.rivals))]


def kind_of(game: Game) -> str:
    """Games of one kind share a profile, whatever the stakes and the number of seats."""
    cards = f"{game.suits}x{game.ranks} {game.hole_cards}+{game.board_cards}"
    return f"{'limit' if game.limit else 'no-limit'} {'holdem' if game.is_holdem else cards}"
