"""`play terminal`: the hosted game, at a prompt."""

import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

from regretless.adapters.websocket.requests import player_name
from regretless.bot.hosting.decks import shuffled_deals
from regretless.bot.hosting.display.insight import explain_decisions, public_read, shown_to
from regretless.bot.hosting.display.reviews import review_hands
from regretless.bot.hosting.players.house_bot import bot_name, new_seat, remember_guests
from regretless.bot.hosting.players.seating import unused_name
from regretless.bot.hosting.settings import DEFAULT_THINK, TableSettings
from regretless.bot.hosting.terminal import prose
from regretless.bot.hosting.terminal.prompt import HELP, menu_of, parse_move
from regretless.bot.seat import Seat
from regretless.bot.session.keeping import new_sitting, open_hand_log, stamped
from regretless.games.hand import Hand, by_position
from regretless.games.notation.pictures import describe_action, picture_of_view, story_of_hand
from regretless.games.record import HandRecord, HandSink
from regretless.games.rules.actions import Action
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput, blaming
from regretless.games.support.text import printable
from regretless.games.view import View

_TABLE = "terminal"
_HANDS_KEPT = 500


class _Quit(Exception):
    """The person has left. A hand in progress is void."""


def play_terminal(
    game: Game,
    policy_spec: str,
    *,
    think: float | None = None,
    hands: int | None = None,
    seed: int | None = None,
    log: Path | None = None,
    keep: bool = False,
    profiles: bool = False,
    study: bool = False,
    name: str = "Hero",
    sink: HandSink | None = None,
    out: TextIO | None = None,
) -> dict[str, Any]:
    """The person at standard input plays the policy, which takes every other seat."""
    bots = (policy_spec,) * (game.players - 1)
    think = DEFAULT_THINK if think is None else think
    settings = TableSettings(
        game, bots, think, hands=hands, study=study, seed=seed, profiles=profiles
    )
    with ExitStack() as stack:
        hand_log = stack.enter_context(open_hand_log(log, keep, _TABLE))
        table = TerminalTable(settings, player_name(name), sys.stdin, out or sys.stdout)
        stack.callback(table.close)
        table.seat_bots()
        with suppress(_Quit, KeyboardInterrupt):
            table.play([*filter(None, [hand_log, sink])])
        return table.results()


class TerminalTable:
    def __init__(self, settings: TableSettings, name: str, keys: TextIO, screen: TextIO) -> None:
        self._settings, self._name, self._keys, self._screen = settings, name, keys, screen
        self._bots: list[Seat] = []
        self._seen: list[HandRecord] = []  # the latest hands, as the person saw them
        self._hands, self._net = 0, 0.0
        self._sitting = new_sitting()

    def seat_bots(self) -> None:
        for chair, spec in enumerate(self._settings.bots):
            name = unused_name(bot_name(spec), [self._name, *(bot.name for bot in self._bots)])
            self._bots.append(new_seat(spec, name, self._settings, _TABLE, chair))
            with blaming(name, "prepare"):
                self._bots[-1].policy.prepare(self._settings.game)
        remember_guests(self._bots, self._settings)

    def play(self, sinks: list[HandSink]) -> None:
        settings, deals = self._settings, shuffled_deals(self._settings.seed, _TABLE)
        kind = "Study table: " if settings.study else ""
        self._say(f"{kind}{settings.game.describe()}. Type ? for help.")
        while self._hands != settings.hands and (deal := deals(settings.game, self._hands)):
            seats = by_position([*self._bots, None], self._hands)  # None is the person
            names = [self._name if seat is None else seat.name for seat in seats]
            hand = Hand.start(settings.game, deal, self._hands, names)
            self._say(f"\n--- Hand {self._hands} ---")
            while not hand.finished:
                hand = self._act(hand, seats[hand.actor])
            record = stamped(hand.record(), self._sitting, self._hands, _TABLE)
            for sink in sinks:
                sink(record)
            self._settle(record, seats)

    def results(self) -> dict[str, Any]:
        return {
            "hands": self._hands,
            "net": int(self._net) if self._net.is_integer() else self._net,
            "fallbacks": sum(bot.fallbacks for bot in self._bots),
            "opponents": self._bots[0].policy.opponents(),
        }

    def close(self) -> None:
        for bot in self._bots:
            with blaming(bot.name, "close"):
                bot.policy.close()

    def _act(self, hand: Hand, seat: Seat | None) -> Hand:
        if seat is None:
            return hand.after(self._ask(hand.view()))
        # With a deadline, search compiles in the background and does not keep the person waiting.
        deadline = time.monotonic() + self._settings.clock
        choice = seat.choose(hand.view(), replace(seat.context, deadline=deadline))
        self._say(f"{seat.name} {describe_action(hand.betting, choice.action)}")
        return hand.after(choice.action, choice.note(hand.step))

    def _ask(self, view: View) -> Action:
        self._say(f"\n{picture_of_view(view)}")
        asides = {
            "?": lambda: HELP,
            "help": lambda: HELP,
            "read": self._read,
            "review": self._review,
        }
        while True:
            print(f"{menu_of(view.betting)} > ", end="", file=self._screen, flush=True)
            line = self._keys.readline()
            typed = line.strip().lower()
            if not (line and self._keys.isatty()):
                self._say(printable(typed[:80]))  # no terminal has echoed it
            if not line or typed in ("q", "quit", "exit"):
                raise _Quit
            try:
                if typed not in asides:
                    return parse_move(typed, view.betting)
                self._say(asides[typed]())
            except BadInput as error:
                self._say(str(error))

    def _settle(self, hand: HandRecord, seats: list[Seat | None]) -> None:
        position = seats.index(None)
        bots = [at for at in range(len(seats)) if at != position]
        seen = shown_to(position, hand, bots if self._settings.study else ())
        self._hands += 1
        self._net += hand.net[position]
        self._seen = [*self._seen[1 - _HANDS_KEPT :], seen]
        for at, seat in enumerate(seats):
            if seat is not None:
                seat.observe(hand, at)
        self._say(prose.ending(seen, story_of_hand(seen)[-1], explain_decisions(seen)))
        self._say(prose.total(self._hands, self._net, hand.game.big_blind))

    def _read(self) -> str:
        return prose.read(public_read(self._bots[0].policy.opponents().get(self._name)))

    def _review(self) -> str:
        if not self._seen:
            return "Play a hand first."
        return prose.review(review_hands(self._seen, self._name))

    def _say(self, text: str) -> None:
        print(text, file=self._screen, flush=True)
