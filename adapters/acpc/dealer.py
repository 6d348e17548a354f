"""A dealer that plays out an ACPC match exactly as the reference one does."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Self

import numpy as np

from regretless.adapters.acpc.clock import TimeAccount, TimeLimits
from regretless.adapters.acpc.match_files import Transaction
from regretless.adapters.acpc.remote import LOOPBACK, RemoteSeat, SeatFailed
from regretless.games.cards import deck_of
from regretless.games.hand import Hand, by_position
from regretless.games.notation.betting import format_action, format_betting, parse_action
from regretless.games.notation.json_hands import check_names
from regretless.games.notation.states import format_card_field
from regretless.games.record import HandRecord, HandSink
from regretless.games.rules.actions import Action
from regretless.games.rules.deals import Deal, cards_needed
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import printable

_UNFIT_FOR_A_LOG = re.compile(r"[:|]|\s(#|//)")  # separators, and what starts a comment


class Dealer:
    """Listens from the moment it is made: connect a player to each of `ports`, and call `run`.

    Finished hands go to `sink` and actions to `journal`. `say` gets the lines that the reference
    dealer writes to standard error: warnings always, and with `trace` every message too.
    """

    _hand: Hand  # in progress

    def __init__(
        self,
        game: Game,
        names: Sequence[str],
        hands: int,
        seed: int,
        *,
        sink: HandSink | None = None,
        journal: Callable[[Transaction], None] | None = None,
        say: Callable[[str], None] | None = None,
        trace: bool = False,
        limits: TimeLimits = TimeLimits(),  # noqa: B008
        fixed_button: bool = False,
        host: str = LOOPBACK,
        ports: Sequence[int] = (),
    ) -> None:
        _check_names(game, names)
        self._game, self._names, self._hands = game, tuple(names), hands
        self.sink, self.journal, self._say = sink, journal, say or (lambda line: None)
        self._trace, self._limits, self._fixed_button = trace, limits, fixed_button
        self._deals = reference_deals(game, seed)
        self._accounts = [TimeAccount(limits) for _ in names]
        self.totals = [0.0] * game.players  # by seat
        self.seats: list[RemoteSeat] = []
        with ExitStack() as stack:
            for seat in range(game.players):
                port = ports[seat] if seat < len(ports) else 0
                tracer = partial(self._trace_line, seat) if trace else None
                self.seats.append(RemoteSeat(port, host, f"seat {seat + 1}", self._warn, tracer))
                stack.callback(self.seats[-1].close)
            self._sockets = stack.pop_all()
        self._begin_hand(0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._sockets.close()

    @property
    def ports(self) -> list[int]:
        return [seat.port for seat in self.seats]

    def resume(self, transactions: Iterable[Transaction]) -> None:
        """Take up an earlier match of the same game and seed where it broke off."""
        for number, entry in enumerate(transactions, 1):
            try:
                if entry.hand != (hand := self._hand).number:
                    raise BadInput(f"it is for hand {entry.hand}, not hand {hand.number}")
                self._hand = hand.after(parse_action(hand.betting, entry.action))
            except BadInput as error:
                raise BadInput(f"transaction {number} does not fit this match: {error}") from error
            self._accounts[self._order[hand.actor]].charge(max(entry.received - entry.sent, 0))
            if self._hand.finished:
                self._settle()
                self._begin_hand(self._hand.number + 1)

    def run(self, start_timeout: float | None = None) -> list[float]:
        """Deal the match, hang up, and return the totals by seat. `SeatFailed` aborts it."""
        with self:
            self._seat_players(start_timeout)
            self._stamp("STARTED")
            while self._hand.number < self._hands:
                self._play_hand()
            self._stamp("FINISHED")
        return self.totals

    def _seat_players(self, timeout: float | None) -> None:
        started = time.monotonic()
        for seat in self.seats:
            try:
                seat.accept(None if timeout is None else started + timeout - time.monotonic())
            except TimeoutError as error:
                raise SeatFailed(f"timed out waiting for {seat.label} to connect") from error

    def _begin_hand(self, number: int) -> None:
        self._order = by_position(range(self._game.players), 0 if self._fixed_button else number)
        names = [self._names[seat] for seat in self._order]
        self._hand = Hand.start(self._game, next(self._deals), number, names)
        for account in self._accounts:
            account.new_hand()

    def _play_hand(self) -> None:
        while not self._hand.finished:
            self._send_state()
            self._hand = self._hand.after(self._read_action())
        hand = self._settle()
        if self.sink:
            self.sink(hand)
        self._send_state()
        if self._trace and self._hand.number % 100 == 0:
            for seat, account in enumerate(self._accounts):
                spent = int(account.in_match)
                self._say(f"Seconds cumulatively spent in match for seat {seat}: {spent}")
        self._begin_hand(self._hand.number + 1)

    def _send_state(self) -> None:
        betting, (holes, board) = self._hand.betting, self._hand.deal
        actions, shown = format_betting(betting), betting.unfolded if betting.showdown else ()
        for index, seat in enumerate(self.seats):
            position = self._order.index(index)
            seen = [hole if at == position or at in shown else () for at, hole in enumerate(holes)]
            cards = format_card_field(betting, seen, board)
            seat.send(f"MATCHSTATE:{position}:{self._hand.number}:{actions}:{cards}")

    def _read_action(self) -> Action:
        actor, sent = self._order[self._hand.actor], time.time()
        seat, account = self.seats[actor], self._accounts[actor]
        action = seat.read_action(self._hand.view(), self._limits.response)
        account.charge(seat.charged)
        if account.overdrawn(self._hands):
            raise SeatFailed(f"{seat.label} ran out of time")
        if self.journal:
            played = format_action(self._game, action)
            self.journal(Transaction(played, self._hand.number, sent, time.time()))
        return action

    def _settle(self) -> HandRecord:
        hand = self._hand.record()
        for seat, net in zip(self._order, hand.net, strict=True):
            self.totals[seat] += net
        return hand

    def _warn(self, warning: str) -> None:
        self._say(f"WARNING: {warning}")

    def _trace_line(self, seat: int, direction: str, line: str) -> None:
        self._say(f"{direction} {seat + 1} at {time.time():.6f} {printable(line)}")

    def _stamp(self, event: str) -> None:
        if self._trace:
            self._say(f"{event} at {time.time():.6f}")


def _check_names(game: Game, names: Sequence[str]) -> None:
    if len(names) != game.players:
        raise BadInput(
            f"the game has {game.players} seats, so give as many names, not {len(names)}"
        )
    check_names(tuple(names))
    for name in names:
        if not name or not name.isprintable() or _UNFIT_FOR_A_LOG.search(name):
            advice = "leave out ':', '|', ' #' and ' //'"
            raise BadInput(f"a log cannot hold the name '{printable(name)}': {advice}")


def reference_deals(game: Game, seed: int) -> Iterator[Deal]:
    """The reference dealer's shuffle, so that a seed gives the same cards here as there."""
    # RandomState is MT19937 with the classic seeding, and numpy promises never to change it.
    twister = np.random.RandomState(seed % 2**32)
    fresh_deck = deck_of(game.suits, game.ranks)
    while True:
        deck, cards = list(fresh_deck), []
        for draw in twister.randint(2**32, size=cards_needed(game), dtype=np.uint32).tolist():
            index = draw % len(deck)
            cards.append(deck[index])
            deck[index] = deck[-1]
            deck.pop()
        yield Deal.from_cards(game, cards)
