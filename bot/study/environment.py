"""A Gymnasium environment: one seat to train, at a table of any policies."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from regretless.bot.seat import Seat
from regretless.games.hand import Hand, by_position
from regretless.games.notation.gamefile import load_game
from regretless.games.notation.pictures import picture_of_view, story_of_hand, street_bet
from regretless.games.policy import Policy
from regretless.games.rules.actions import CALL, Action
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Bools, Floats
from regretless.games.support.errors import BadInput, RegretlessError, import_extra
from regretless.games.view import View
from regretless.policies.network.encoding import UNSEEN, CardEncoding
from regretless.policies.registry import load_policy

import_extra("gymnasium", "gym")
import gymnasium  # noqa: E402 (after the check that says how to install it)

_LEARNER = "learner"
_MOST_WALKS = 1_000
_PER_SEAT, _PER_SEAT_AND_ROUND, _PRICES = 5, 2, 3


class PokerEnv(gymnasium.Env[Floats, Any]):
    """An episode is a hand, and its one reward is the result in big blinds. The button moves.

    Actions are fold, check or call, a raise for each of `sizes` in pots, and all-in.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        *opponents: str | Path | Policy,
        game: str | Game = "hunl",
        sizes: Sequence[float] = (0.33, 0.75, 1.5),
        think: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        """One opponent given by name fills every other seat."""
        self.game, self.render_mode = load_game(game), render_mode
        others = self.game.players - 1
        if len(opponents) == 1 and not isinstance(opponents[0], Policy):
            opponents *= others
        if len(opponents) != others:
            raise BadInput(f"this game needs {others} opponents, not {len(opponents)}")
        self._opponents, self._think, self._cards = opponents, think, CardEncoding(self.game)
        self._sizes = () if self.game.limit else tuple(sizes)
        self._seats: list[Seat] = []
        self._hand: Hand | None = None
        self._dealt, self._shuffler = 0, random.Random()
        self._seat_opponents()
        betting = self.game.players * (_PER_SEAT + _PER_SEAT_AND_ROUND * self.game.rounds)
        size = self._cards.size + self.game.rounds + betting + _PRICES
        self.observation_space = gymnasium.spaces.Box(0, self._cards.cards, (size,), np.float32)
        self.action_space = gymnasium.spaces.Discrete(len(self._sizes) + 3)

    @property
    def view(self) -> View:
        """All that the learner may know, for making observations of your own."""
        if self._hand is None:
            raise RegretlessError("call reset first")
        return self._hand.view(self._hand.names.index(_LEARNER))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """A seed starts the match afresh. Hands that end before the learner acts are passed."""
        super().reset(seed=seed)
        if seed is not None and self._dealt:
            self.close()
        if seed is not None or not self._seats:
            self._seat_opponents()
        names, passed = [_LEARNER, *(seat.name for seat in self._seats)], 0.0
        for _ in range(_MOST_WALKS):
            deal, seated = shuffled_deal(self.game, self._shuffler), by_position(names, self._dealt)
            hand, self._dealt = Hand.start(self.game, deal, self._dealt, seated), self._dealt + 1
            if (result := self._play_on(hand)) is None:
                return self._observation(), {"passed_bb": passed}
            passed += result
        raise RegretlessError(f"the learner had no decision in {_MOST_WALKS:,} hands")

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        """An action that is not allowed becomes the nearest that is."""
        if self._hand is None or self._hand.finished:
            raise RegretlessError("no hand is in play: call reset")
        if not self.action_space.contains(action):
            raise BadInput(f"an action is a whole number from 0 to {len(self._sizes) + 2}")
        result = self._play_on(self._hand.after(self._choices()[action]))
        return self._observation(), result or 0.0, result is not None, False, {}

    def action_masks(self) -> Bools:
        """Which actions are allowed, and differ from those before them."""
        choices = self._choices()
        masks = [it not in choices[1:at] for at, it in enumerate(choices)]
        return np.array([choices[0] != CALL, *masks[1:]])

    def render(self) -> Any:
        if self._hand is None or self.render_mode is None:
            return None
        if self._hand.finished:
            return "\n".join(story_of_hand(self._hand.record().seen_by(self.view.position)))
        return picture_of_view(self.view)

    def close(self) -> None:
        for seat, given in zip(self._seats, self._opponents, strict=False):
            if seat.policy is not given:
                seat.policy.close()
        self._seats = []

    def _seat_opponents(self) -> None:
        policies = [seat.policy for seat in self._seats] or [
            it if isinstance(it, Policy) else load_policy(it) for it in self._opponents
        ]
        first, *seeds = self.np_random.integers(2**53, size=len(policies) + 1).tolist()
        self._dealt, self._shuffler, self._seats = 0, random.Random(first), []
        for number, (policy, seed) in enumerate(zip(policies, seeds, strict=True), 1):
            policy.prepare(self.game)
            self._seats.append(Seat(f"opponent {number}", policy, seed, self._think))

    def _choices(self) -> list[Action]:
        betting = self.view.betting
        raises = [*map(betting.pot_raise, self._sizes), betting.nearest_raise(betting.max_raise)]
        return [betting.check_or_fold(), CALL, *raises]

    def _play_on(self, hand: Hand) -> float | None:
        """Up to the learner's turn, or else to the end, which gives its result."""
        seats = {seat.name: seat for seat in self._seats}
        while not hand.finished and (name := hand.names[hand.actor]) != _LEARNER:
            hand = hand.after(seats[name].choose(hand.view()).action)
        self._hand = hand
        if not hand.finished:
            return None
        record = hand.record()
        for name, seat in seats.items():
            seat.observe(record, hand.names.index(name))
        return record.net[hand.names.index(_LEARNER)] / self.game.big_blind

    def _observation(self) -> Floats:
        """The cards, the round, the prices, then each seat from the learner's on."""
        view, game = self.view, self.game
        betting, cards = view.betting, view.hole + view.board
        cards += (UNSEEN,) * (self._cards.cards - len(cards))
        acts = np.zeros((game.players, game.rounds, _PER_SEAT_AND_ROUND))
        for before, action in betting.steps():
            if action.kind != "f":
                acts[before.actor, before.round, int(action.kind == "r")] += 1
        pot, stack = view.pot, view.stack
        parts = [self._cards(np.array([cards]))[0], np.eye(game.rounds)[view.round]]
        parts += [[view.to_call / (pot + view.to_call), pot / (pot + stack), view.can_raise]]
        for at in np.roll(np.arange(game.players), -view.position).tolist():
            behind, has_button = betting.behind(at), at == game.players - 1
            chips = [street_bet(betting, at) / pot, betting.put[at] / pot, behind / (behind + pot)]
            parts += [
                [at in betting.unfolded, has_button, *chips],
                acts[at].ravel().clip(max=4) / 4,
            ]
        return np.concatenate(parts, dtype=np.float32)
