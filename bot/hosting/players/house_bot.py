"""A policy that the server seats itself."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from regretless.bot.hosting.players.player import Player
from regretless.bot.hosting.settings import TableSettings
from regretless.bot.seat import Seat
from regretless.bot.session.keeping import remember_opponents
from regretless.bot.session.thinker import Thinker
from regretless.games.record import DecisionNote, HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.game import Game
from regretless.games.support.seeds import derive, fresh_seed
from regretless.games.support.user_data import profiles_path
from regretless.games.view import View
from regretless.policies.opponents.store import ProfileStore
from regretless.policies.registry import load_policy, split_options
from regretless.policies.sparring import baselines


class HouseBot(Player):
    def __init__(self, seat: Seat, chair: int, stack: int) -> None:
        super().__init__(seat.name, chair, stack)
        self.thinker = Thinker(seat)
        # Our baselines answer sooner than a thread could be woken. Any other policy might hang.
        self._instant = type(seat.policy).__module__ == baselines.__name__

    async def decide(self, view: View, step: int, deadline: float) -> tuple[Action, DecisionNote]:
        thinker = self.thinker
        choice = (
            thinker.seat.choose(view) if self._instant else await thinker.choose(view, deadline)
        )
        return choice.action, choice.note(step)

    def observe(self, hand: HandRecord, position: int) -> None:
        if not self._instant:
            self.thinker.observe(hand, position)

    async def meet(self, game: Game, name: str) -> None:
        """Look a newcomer up in the profiles, before any clock runs."""
        if recall := getattr(self.thinker.seat.policy, "recall", None):
            await self.thinker.call(lambda _: recall(game, name))


def bot_name(spec: str) -> str:
    """What the table calls a policy. Guests need not see the host's paths or options.

    >>> [bot_name(spec) for spec in ("agent,exploit=0", "my/bot.py:Shark", "my/deep.npz")]
    ['agent', 'Shark', 'deep']
    """
    name = split_options(spec)[0]
    return re.sub(r"[^\w-]", "", PurePath(name.rpartition(".py:")[2]).stem)[:20] or "bot"


def new_seat(spec: str, name: str, settings: TableSettings, *labels: str | int) -> Seat:
    """A fresh policy with a random stream of its own."""
    seed = fresh_seed() if settings.seed is None else derive(settings.seed, "bot", *labels)
    return Seat(name, load_policy(spec), seed, settings.think)


def remember_guests(seats: Sequence[Seat], settings: TableSettings) -> None:
    """The house keeps no profile of its own bots. With a seed it reads none, so play repeats."""
    if settings.profiles:
        own = {seat.name for seat in seats}
        store = ProfileStore(profiles_path(), ignored=own, recalls=settings.seed is None)
        for seat, spec in zip(seats, settings.bots, strict=True):
            remember_opponents(seat.policy, spec, store)
