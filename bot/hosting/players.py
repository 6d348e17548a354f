"""Who sits at a hosted table: guests over a connection, and the house's own bots."""

import asyncio
import math
import re
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import NamedTuple

from regretless.adapters.websocket.access import new_token
from regretless.adapters.websocket.link import Link
from regretless.adapters.websocket.messages import Message, Refusal
from regretless.adapters.websocket.requests import Act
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
HANDS_KEPT = 500  # to send again after a cut
TIMEOUTS_TO_SIT_OUT = 2


class Winnings:
    """A running total. A long session keeps every second point, then every fourth, and so on."""

    def __init__(self) -> None:
        self._per_hand = RunningMean()
        self._total = 0.0
        self._points = [(0, 0.0)]
        self._stride = 1

    def add(self, won: float) -> None:
        self._per_hand.add(won)
        self._total += won
        if self._per_hand.count % self._stride == 0:
            self._points.append(self._latest())
        if len(self._points) > _MOST_POINTS:
            self._points, self._stride = self._points[::2], 2 * self._stride

    def message(self) -> Message:
        rate, latest = self._per_hand, self._latest()
        return {
            "type": "winnings",
            "points": self._points if self._points[-1] == latest else [*self._points, latest],
            "per_100": round(100 * rate.mean, 1),
            "ci95": round(100 * rate.ci95, 1) if rate.count > 1 else None,
        }

    def _latest(self) -> tuple[int, float]:
        return self._per_hand.count, round(self._total, 2)


@dataclass(eq=False, slots=True)
class Account:
    """One player's chips and results at one table. It outlives their seat."""

    name: str
    stack: int
    owner: str | None = None  # the person whose key opens it; None where the name does
    hands: int = 0
    net: float = 0
    rebuys: int = 0
    place: int | None = None  # in a knockout
    winnings: Winnings = field(default_factory=Winnings)


class Player(ABC):
    person: str | None = None  # who they are, for someone at a screen

    def __init__(self, account: Account, chair: int) -> None:
        self.account, self.name, self.chair = account, account.name, chair
        self.awaits_big_blind = False
        self.dealt_in = False  # to a hand that has yet to be paid out
        self.deadline = math.inf  # of their turn, on `time.monotonic`

    @property
    def stack(self) -> int:
        return self.account.stack

    @property
    def present(self) -> bool:
        """Whether this player is ready for a hand."""
        return True

    @abstractmethod
    async def decide(self, view: View, step: int) -> tuple[Action, DecisionNote | None]:
        """A legal action by their deadline, whatever goes wrong."""


class _OpenTurn(NamedTuple):
    id: str
    view: View
    answer: asyncio.Future[Action | None]  # None leaves it to the table


class Guest(Player):
    def __init__(
        self,
        account: Account,
        chair: int,
        settings: TableSettings,
        announce: Callable[[str], None],
        alone: Callable[[], bool],
    ) -> None:
        """`alone` says whether they are the table's only guest."""
        super().__init__(account, chair)
        self._settings, self._announce, self._alone = settings, announce, alone
        self.token = new_token()
        self.hands = 0  # since they sat down, like `net`
        self.net: float = 0
        self.hands_wanted: int | None = None
        self.link: Link | None = None
        self.arrived = False  # the token is known to have reached them
        self.sitting_out = False
        self.paused = False  # something on their screen hides the table
        self.unattended = False  # check or fold for them at once
        self.absent_since = time.monotonic()
        self.farewell: str | None = None  # why they no longer have the seat
        self.verdict: Message | None = None  # on their last hand at a study table
        self._unconfirmed = deque[Message](maxlen=HANDS_KEPT)
        self._turn: _OpenTurn | None = None
        self._alarm: asyncio.TimerHandle | None = None
        self._timeouts = 0  # in a row

    @property
    def away(self) -> bool:
        return self.link is None or self.sitting_out

    @property
    def present(self) -> bool:
        return not (self.away or self.paused)

    def send(self, message: Message) -> None:
        if self.link is not None:
            self.link.send(message)

    def connect(self, link: Link, after: int | None) -> None:
        """Bring a new connection up to date: the hands that it missed, then any open turn."""
        if self.link is not None:
            self.link.close(Refusal("replaced", "another connection took this seat").message())
        self.link, self.paused = link, False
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
            self.paused = False

    def sit_out(self, news: str = "sits out") -> None:
        """From the next hand."""
        if not self.sitting_out:
            self.absent_since = self.absent_since if self.away else time.monotonic()
            self.sitting_out = True
            self._announce(f"{self.name} {news}")

    def pause(self, paused: bool) -> None:
        """No new hand is dealt to them meanwhile, and with nobody to keep waiting no clock runs."""
        if self.paused and self._alone() and self._open_turn():
            self.deadline = time.monotonic() + self._settings.clock
        self.paused = paused and self.person is not None

    def sit_in(self) -> None:
        self.sitting_out, self.unattended, self._timeouts = False, False, 0

    def dismiss(self, reason: str) -> None:
        self.farewell = reason
        if turn := self._open_turn():
            turn.answer.set_result(None)
        self._send_farewell()

    async def decide(self, view: View, step: int) -> tuple[Action, DecisionNote | None]:
        asked = time.monotonic()
        if not (self.unattended or self.farewell) and (action := await self._ask(view, step)):
            return action, None
        action = view.betting.check_or_fold()
        why = "the table acted for the player"
        return action, DecisionNote(step, {action: 1.0}, {}, {}, time.monotonic() - asked, why)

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
        if hand.notes and not self.person:  # a program keeps notes of its own
            theirs = (it for it in hand.notes if hand.betting.steps()[it.step][0].actor != position)
            hand = replace(hand, notes=tuple(theirs))
        message = {"type": "hand", "position": position, "hand": hand_to_json(hand)}
        self._unconfirmed.append(message)
        self.hands, self.net = self.hands + 1, self.net + hand.net[position]
        self.unattended = self.sitting_out  # a knockout deals them in even so
        self.send(message)
        self._send_farewell()

    async def _ask(self, view: View, step: int) -> Action | None:
        if self.person and self.link is None:
            self.deadline = min(self.deadline, self.absent_since + self._settings.grace)
        answer = asyncio.get_running_loop().create_future()
        self._turn = turn = _OpenTurn(f"{view.hand}-{step}", view, answer)
        self._set_alarm()
        self._send_turn()
        try:
            return await turn.answer
        finally:
            self._turn = None

    def _set_alarm(self) -> None:
        """One that rings too soon sets the next, which is cheaper than a timer for each turn."""
        if self._alarm is None or self.deadline < self._alarm.when():
            if self._alarm is not None:
                self._alarm.cancel()
            self._alarm = asyncio.get_running_loop().call_at(self.deadline, self._ring)

    def _ring(self) -> None:
        assert self._alarm is not None
        due, self._alarm = self._alarm.when(), None
        if turn := self._open_turn():
            if self.paused and self._alone():
                self.deadline = time.monotonic() + self._settings.clock
            if self.deadline > due:
                self._set_alarm()
            else:
                self._time_out(turn)

    def _open_turn(self) -> _OpenTurn | None:
        return None if self._turn is None or self._turn.answer.done() else self._turn

    def _send_turn(self) -> None:
        if turn := self._open_turn():
            self.send(turn_message(turn.id, turn.view, max(self.deadline - time.monotonic(), 0)))

    def _send_farewell(self) -> None:
        # A person stays connected, to watch on and to ask for a review. A program hears how its
        # last hand ended, so that its total is the table's.
        if self.farewell and self.link is not None and not (self.person or self.dealt_in):
            self.link.close({"type": "bye", "reason": self.farewell})

    def _time_out(self, turn: _OpenTurn) -> None:
        turn.answer.set_result(None)
        played = "fold" if turn.view.to_call else "check"
        self._announce(f"{self.name} ran out of time and {played}ed")
        self._timeouts += 1
        if self._timeouts >= TIMEOUTS_TO_SIT_OUT:
            self.sit_out("is sat out after two timeouts")
            self.unattended = True
        self.send({"type": "timeout", "id": turn.id, "action": played})


class HouseBot(Player):
    def __init__(self, seat: Seat, account: Account, chair: int) -> None:
        super().__init__(account, chair)
        self.thinker = Thinker(seat)
        # Our baselines answer sooner than a thread could be woken. Any other policy might hang.
        self._instant = type(seat.policy).__module__ == baselines.__name__

    async def decide(self, view: View, step: int) -> tuple[Action, DecisionNote]:
        if self._instant:
            choice = self.thinker.seat.choose(view)
        else:
            choice = await self.thinker.choose(view, self.deadline)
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


def remember_guests(seats: Sequence[Seat], settings: TableSettings) -> bool:
    """Whether any seat keeps profiles in the user's store. None is kept of the house's own bots.

    With a seed none is read, so that play repeats.
    """
    if not settings.profiles:
        return False
    own = {seat.name for seat in seats}
    store = ProfileStore(profiles_path(), ignored=own, recalls=settings.seed is None)
    pairs = zip(seats, settings.bots, strict=True)
    keeping = [remember_opponents(seat.policy, spec, store) for seat, spec in pairs]
    return any(keeping)
