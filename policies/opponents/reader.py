"""Watching a table: what each opponent can hold now, and what a finished hand says of them."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.strength.board import equities_of
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import RegretlessError
from regretless.games.tendencies import Tendencies, tendencies_of
from regretless.games.view import View
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.opponents.leaks import class_of, weigh
from regretless.policies.opponents.model import chances_of, sound_play
from regretless.policies.opponents.profile import MEMORY, Observation, Profile
from regretless.policies.opponents.spots import RAISES, Sighting, Turn, turns_of
from regretless.policies.opponents.store import Account, ProfileStore
from regretless.policies.opponents.types import Clusters, TypeLibrary, shipped_types

MOST_PROFILES = 200  # in memory; the one seen longest ago makes room
_CHECKED_EVERY = 10  # hands, for a plain leak: asking the blueprint is most of the cost


class Step(NamedTuple):
    """One turn of an opponent. The arrays are by holding."""

    turn: Turn
    spot: View
    modelled: Floats  # the chance of this kind of action, by their thresholds
    likelihood: Floats  # of the action itself, by thresholds and blueprint together


class Reader:
    def __init__(
        self, library: TypeLibrary, blueprint: BlueprintPolicy | None, store: ProfileStore | None
    ) -> None:
        self.library, self.blueprint, self.store = library, blueprint, store
        self.profiles: dict[tuple[str, str], Profile] = {}  # by name and kind of game
        self._clusters = Clusters(library)

    def anchor(self, game: Game) -> BlueprintPolicy | None:
        """The blueprint, if it knows this game."""
        return self.blueprint if self.blueprint and self.blueprint.fits(game) else None

    def profile(self, game: Game, names: Sequence[str], position: int, ours: int = 0) -> Profile:
        key = name_of(game, names, position, ours), kind_of(game)
        if key not in self.profiles:
            past = self.store.load(*key, game.rounds) if self.store and names else []
            self.profiles[key] = Profile(self._clusters, self.library.drift(game), past)
        return self.profiles[key]

    def range_of(self, view: View, position: int, profile: Profile) -> Floats:
        """By holding, in proportion to the chance of their play so far."""
        weights: Floats = view.game.holdings.unblocked(view.board).astype(float)
        for step in self.steps(view, position, profile):
            weights *= step.likelihood
        return np.asarray(weights / weights.sum())

    def steps(self, view: View, position: int, profile: Profile) -> Iterator[Step]:
        game, blueprint = view.game, self.anchor(view.game)
        turns = turns_of(view.betting, position)
        spots = [view.public_at(it) for it, _ in view.betting.steps() if it.actor == position]
        chances = chances_of(profile.model.thresholds, game, view.board, turns)
        for turn, spot, (likelihood, modelled) in zip(turns, spots, chances, strict=True):
            if blueprint and (share := profile.leaks.shares[class_of(turn.spot)]) < 1:
                sound = sound_play(blueprint, spot.betting, spot.board)[min(turn.choice, RAISES)]
                likelihood = likelihood * (share + (1 - share) * sound / modelled)
            yield Step(turn, spot, modelled, likelihood)

    def watch(self, hand: HandRecord, positions: Iterable[int], ours: int | None) -> None:
        """Learn of the players at `positions`, from our seat or else from a log."""
        game, counts, table = hand.game, tendencies_of(hand.betting), []
        for position in positions:
            profile = self.profile(game, hand.names, position, ours or 0)
            staked = ours is not None and any(profile.leaks.shares)  # else it is only luck
            won = _won_from(hand, ours or 0, position) if staked else 0.0
            observation = self._observe(hand, position, profile, counts[position], won)
            profile.add(observation)
            table.append(profile.leaks)
            key = name_of(game, hand.names, position, ours or 0), kind_of(game)
            self.profiles[key] = self.profiles.pop(key)
            if self.store and hand.names:
                self.store.add(*key, Account.of(hand, ours), observation)
        weigh(table)
        while len(self.profiles) > MOST_PROFILES:
            del self.profiles[next(iter(self.profiles))]

    def _observe(
        self, hand: HandRecord, position: int, profile: Profile, counts: Tendencies, won: float
    ) -> Observation:
        """Score each turn over every holding that they may have had by then."""
        game, sighting, blueprint = hand.game, Sighting.of(hand, position), self.anchor(hand.game)
        if profile.leaks.plain and profile.hands % _CHECKED_EVERY:
            blueprint = None
        public: Floats = game.holdings.unblocked(hand.board).astype(float)
        possible = game.holdings.unblocked(sum(hand.holes, ()))
        if sighting.shown:
            possible = np.arange(len(public)) == game.holdings.index(hand.holes[position])
        odds, usual, familiar = [], [], 0.0
        view = View(hand.betting, position, (), hand.board, hand.number, hand.names)
        as_a_stranger = chances_of(profile.stranger, game, hand.board, sighting.turns)
        for turn, spot, modelled, likelihood in self.steps(view, position, profile):
            weights = public * possible
            chance = float(weights @ modelled)
            familiar += math.log(chance / (weights @ next(as_a_stranger)[1]))
            if blueprint:
                sound = sound_play(blueprint, spot.betting, spot.board)
                odds.append(round(chance / float(weights @ sound[min(turn.choice, RAISES)]), 6))
                usual.append((sound[::RAISES] @ public / public.sum()).round(3).tolist())
            public *= likelihood
        return Observation(sighting, counts, game.players, odds, usual, round(familiar, 3), won)


def _won_from(hand: HandRecord, ours: int, theirs: int) -> float:
    """Their part in our result, in big blinds, less the luck of cards dealt after an all-in."""
    game, betting, put = hand.game, hand.betting, hand.betting.put
    won = hand.net[ours] * put[theirs] / max(sum(put) - put[ours], 1)
    holes = [hand.holes[at] for at in (ours, theirs) if at in betting.unfolded]
    known = hand.board[: game.board_size[(betting.previous or betting).round]]
    if known != hand.board and [len(it) for it in holes] == [game.hole_cards] * 2:
        mine, other = map(game.holdings.index, holes)
        luck = equities_of(game, hand.board, mine)[other] - equities_of(game, known, mine)[other]
        won -= 2 * min(put[ours], put[theirs]) * luck / (len(betting.unfolded) - 1)
    return round(float(won) / game.big_blind, 2)


def name_of(game: Game, names: Sequence[str], position: int, ours: int) -> str:
    """Without names, a player is known by where they sit, counted from our seat."""
    return names[position] if names else f"seat {(position - ours) % game.players}"


def kind_of(game: Game) -> str:
    """Games of one kind share a profile, whatever the stakes and the number of seats."""
    cards = f"{game.suits}x{game.ranks} {game.hole_cards}+{game.board_cards}"
    return f"{'limit' if game.limit else 'no-limit'} {'holdem' if game.is_holdem else cards}"


def seed_profiles(hands: Iterable[HandRecord], path: Path) -> dict[str, int]:
    """Store each player's latest hands, with every card that the log shows. Returns how many."""
    latest: dict[tuple[str, str], deque[HandRecord]] = defaultdict(lambda: deque(maxlen=MEMORY))
    for hand in hands:
        for name in hand.names:
            latest[name, kind_of(hand.game)].append(hand)
    store, counts = ProfileStore(path), Counter[str]()
    for (name, _), played in latest.items():
        counts[name] += len(played)
        reader = Reader(shipped_types(), BlueprintPolicy(), store)
        for hand in played:
            reader.watch(hand, [hand.names.index(name)], None)
        store.save()
    store.close()
    if store.unsaved:
        raise RegretlessError(f"cannot write {store.path}: {store.problem or 'it is locked'}")
    return dict(counts)
