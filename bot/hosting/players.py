"""Who sits at a hosted table: guests over a connection, and the house's own bots."""

import asyncio
import math
import re
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from regretless.adapters.websocket.access import new_token
from regretless.adapters.websocket.link import Link
from regretless.adapters.websocket.messages import Message, Refusal
from regretless.adapters.websocket.requests import Act, Hello
from regretless.adapters.websocket.turns import turn_message
from regretless.bot.hosting.settings import TableSettings
from regretless.bot.seat import Seat
from regretless.bot.session.keeping import remember_opponents
from regretless.bot.session.thinker import Thinker
from regretless.games.notation.json_hands import hand_to_json
from regretless.games.record import DecisionNote, HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.game import Game
from regretless.games.support.intervals import RunningMean
from regretless.games.support.seeds import derive, fresh_seed
from regretless.games.support.text import quoted
from regretless.games.support.user_data import profiles_path
from regretless.games.view import View
from regretless.policies.opponents.store import ProfileStore
from regretless.policies.registry import load_policy, split_options
from regretless.policies.sparring import baselines

_MOST_POINTS = 400
HANDS_KEPT = 500  # for a review, or to send again after a cut
TIMEOUTS_TO_SIT_OUT = 2


class Player(ABC):
    person = False

    def __init__(self, name: str, chair: int, stack: int) -> None:
        self.name, self.chair, self.stack = name, chair, stack
        self.hands = 0
        self.net: float = 0

    @property
    def present(self) -> bool:
        """Whether to deal this player in."""
        return True

    @abstractmethod
    async def decide(
        self, view: View, step: int, deadline: float
    ) -> tuple[Action, DecisionNote | None]:
        """A legal action by `deadline` (on `time.monotonic`), whatever goes wrong."""


class Winnings:
    """In big blinds. A long session keeps every second point, then every fourth, and so on."""

    def __init__(self) -> None:
        self._per_hand = RunningMean()
        self._total = 0.0
        self._points = [(0, 0.0)]
        self._stride = 1

    def add(self, big_blinds: float) -> None:
        self._per_hand.add(big_blinds)
        self._total += big_blinds
        if self._per_hand.count % self._stride == 0:
            self._points.append(self._latest())
        if len(self._points) > _MOST_POINTS:
            self._points, self._stride = self._points[::2], 2 * self._stride

    def message(self) -> Message:
        rate, latest = self._per_hand, self._latest()
        return {
            "type": "winnings",
            "points": self._points if self._points[-1] == latest else [*self._points, latest],
            "bb_per_100": round(100 * rate.mean, 1),
            "ci95": round(100 * rate.ci95, 1) if rate.count > 1 else None,
        }

    def _latest(self) -> tuple[int, float]:
        return self._per_hand.count, round(self._total, 2)


class _OpenTurn(NamedTuple):
    id: str
    view: View
    deadline: float
    answer: asyncio.Future[Action]


class Guest(Player):
    def __init__(self, name: str, chair: int, stack: int, hello: Hello) -> None:
        super().__init__(name, chair, stack)
        self.token = new_token()
        self.person, self.hands_wanted = hello.person, hello.hands
        self.link: Link | None = None
        self.arrived = False  # the token is known to have reached them
        self.sitting_out = False
        self.unattended = False  # check or fold for them at once
        self.absent_since = time.monotonic()
        self.farewell: str | None = None  # why they no longer have the seat
        self.history = deque[HandRecord](maxlen=HANDS_KEPT)  # as they saw it
        self.winnings = Winnings()
        self.reads: Message | None = None  # what the bots last made of them
        self._unconfirmed = deque[Message](maxlen=HANDS_KEPT)
        self._turn: _OpenTurn | None = None
        self._timeouts = 0  # in a row

    @property
    def present(self) -> bool:
        return self.link is not None and not self.sitting_out

    def send(self, message: Message) -> None:
        if self.link is not None:
            self.link.send(message)

    def connect(self, link: Link, after: int | None) -> None:
        """Bring a new connection up to date: the hands that it missed, then any open turn."""
        if self.link is not None:
            self.link.close(Refusal("replaced", "another connection took this seat").message())
        self.link = link
        if after is not None:
            for message in self._unconfirmed:
                if message["hand"]["number"] > after:
                    link.send(message)
        self._send_turn()
        self._send_farewell()

    def disconnect(self, link: Link) -> None:
        if link is self.link:
            gone_for_good = link.closed_on_purpose and not self.person
            self.link, self.absent_since = None, -math.inf if gone_for_good else time.monotonic()

    def sit_out(self) -> None:
        """From the next hand."""
        if not self.sitting_out:
            self.sitting_out, self.absent_since = True, time.monotonic()

    def sit_in(self) -> None:
        self.sitting_out, self.unattended, self._timeouts = False, False, 0

    def dismiss(self, reason: str) -> None:
        self.farewell = reason
        self._give_up_turn()
        self._send_farewell()

    async def decide(self, view: View, step: int, deadline: float) -> tuple[Action, None]:
        if self.unattended or self.farewell:
            return view.betting.check_or_fold(), None
        loop = asyncio.get_running_loop()
        self._turn = turn = _OpenTurn(f"{view.hand}-{step}", view, deadline, loop.create_future())
        alarm = loop.call_later(deadline - time.monotonic(), self._time_out)
        self._send_turn()
        try:
            return await turn.answer, None
        finally:
            self._turn = None
            alarm.cancel()

    def answer(self, act: Act) -> None:
        """Take an action, or raise a Refusal and leave the turn open."""
        turn = self._open_turn()
        if turn is None:
            raise Refusal("not_your_turn", "it is not your turn")
        if act.id != turn.id:
            raise Refusal("stale_turn", f"the open turn is '{turn.id}', not {quoted(act.id)}")
        turn.answer.set_result(act.action_in(turn.view.betting))
        self._timeouts = 0
        self._unconfirmed.clear()  # messages arrive in order, so every earlier hand has

    def hear(self, hand: HandRecord, position: int) -> None:
        """A finished hand, holding only what this guest may see."""
        message = {"type": "hand", "position": position, "hand": hand_to_json(hand)}
        self._unconfirmed.append(message)
        if self.person:
            self.history.append(hand)
            self.winnings.add(hand.net[position] / hand.game.big_blind)
        self.unattended = self.sitting_out  # a knockout deals them in even so
        self.send(message)
        if self.person:
            self.send(self.winnings.message())

    def _open_turn(self) -> _OpenTurn | None:
        return None if self._turn is None or self._turn.answer.done() else self._turn

    def _send_turn(self) -> None:
        if turn := self._open_turn():
            self.send(turn_message(turn.id, turn.view, max(turn.deadline - time.monotonic(), 0)))

    def _send_farewell(self) -> None:
        # A person stays connected, to watch on and to ask for a review.
        if self.farewell and self.link is not None and not self.person:
            self.link.close({"type": "bye", "reason": self.farewell})

    def _give_up_turn(self) -> None:
        if turn := self._open_turn():
            turn.answer.set_result(turn.view.betting.check_or_fold())

    def _time_out(self) -> None:
        if turn := self._open_turn():
            self._give_up_turn()
            self._timeouts += 1
            if self._timeouts >= TIMEOUTS_TO_SIT_OUT:
                self.sit_out()
                self.unattended = True
            played = "fold" if turn.view.to_call else "check"
            self.send({"type": "timeout", "id": turn.id, "action": played})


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
