"""`play terminal`: the hosted game, at a prompt."""

import sys
import textwrap
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

from regretless.adapters.websocket.requests import player_name
from regretless.bot.fallbacks import fallback_failure
from regretless.bot.hosting.players import bot_name, new_seat, remember_guests
from regretless.bot.hosting.seating import unused_name
from regretless.bot.hosting.settings import DEFAULT_THINK, TableSettings, shuffled_deals
from regretless.bot.hosting.study import (
    explain_decisions,
    judge_hand,
    public_read,
    review_hands,
    shown_to,
)
from regretless.bot.hosting.typed_moves import HELP, menu_of, parse_move
from regretless.bot.seat import Seat
from regretless.bot.session.keeping import new_sitting, open_hand_log, stamped
from regretless.games.cards import format_cards
from regretless.games.hand import Hand, by_position
from regretless.games.notation.pictures import (
    describe_action,
    format_money,
    picture_of_view,
    story_of_hand,
)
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
    on_seated: Callable[[bool], None] = lambda _: None,
) -> dict[str, Any]:
    """The person at standard input plays the policy, which takes every other seat.

    `on_seated` hears whether the bots keep profiles in the user's store.
    """
    bots = (policy_spec,) * (game.players - 1)
    think = DEFAULT_THINK if think is None else think
    settings = TableSettings(
        game, bots, think, hands=hands, study=study, seed=seed, profiles=profiles
    )
    with ExitStack() as stack:
        hand_log = stack.enter_context(open_hand_log(log, keep, _TABLE))
        table = TerminalTable(settings, player_name(name), sys.stdin, out or sys.stdout)
        stack.callback(table.close)
        on_seated(table.seat_bots())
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

    def seat_bots(self) -> bool:
        for chair, spec in enumerate(self._settings.bots):
            name = unused_name(bot_name(spec), [self._name, *(bot.name for bot in self._bots)])
            self._bots.append(new_seat(spec, name, self._settings, _TABLE, chair))
            with blaming(name, "prepare"):
                self._bots[-1].policy.prepare(self._settings.game)
        return remember_guests(self._bots, self._settings)

    def play(self, sinks: list[HandSink]) -> None:
        settings, deals = self._settings, shuffled_deals(self._settings.seed, _TABLE)
        kind = "Study table: " if settings.study else ""
        self._say(f"{kind}{settings.game.describe()}. Type ? for help.")
        while self._hands != settings.hands and (deal := deals(settings.game, self._hands)):
            seats = by_position([*self._bots, None], self._hands)  # None is the person
            names = [self._name if seat is None else seat.name for seat in seats]
            hand = Hand.start(settings.game, deal, self._hands, names)
            self._say(f"\n--- Hand {hand.number} ---")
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
            "error": fallback_failure(bot.fallback_count for bot in self._bots),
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
        self._say(_result_text(seen, story_of_hand(seen)[-1], explain_decisions(seen, bots)))
        if self._settings.study:
            for spot in judge_hand(seen, self._name):
                self._say(_verdict_text(spot))
        self._say(_total_text(self._hands, self._net, hand.game.big_blind))

    def _read(self) -> str:
        return _read_text(public_read(self._bots[0].policy.opponents().get(self._name)))

    def _review(self) -> str:
        if not self._seen:
            return "Play a hand first."
        return _review_text(review_hands(self._seen, self._name))

    def _say(self, text: str) -> None:
        print(text, file=self._screen, flush=True)


def _result_text(hand: HandRecord, result: str, decisions: Sequence[Mapping[str, Any]]) -> str:
    """`decisions` are the bots', at a study table."""
    board = [f"Board  [{format_cards(hand.board, ' ')}]"] if hand.board else []
    lines = ["", *board, result]
    for it in decisions:
        lines.append(f"{it['name']} held {' '.join(it['cards'])}, {it['street']}:")
        lines += [*map(_option, it["options"]), _paragraph(it["reason"])]
    return "\n".join(lines).rstrip()


def _verdict_text(spot: Mapping[str, Any]) -> str:
    opinion = f"Better is {spot['preferred']}" if spot["disagrees"] else "No mistake"
    loss = f", by about {spot['ev_loss_bb']:.1f} bb" if spot["ev_loss_bb"] else ""
    cards = " on ".join(filter(None, [spot["hole"], spot["board"]]))
    heading = f"You chose {spot['played']} with {cards}. {opinion}{loss}."
    return "\n".join([heading, *map(_option, spot["options"]), _paragraph(spot["reason"])])


def _paragraph(words: str) -> str:
    return textwrap.fill(printable(words), 96, initial_indent="    ", subsequent_indent="    ")


def _total_text(hands: int, net: float, big_blind: int) -> str:
    chips = format_money(net, signed=True)
    return f"You are {chips} ({net / big_blind:+,.1f} bb) after {_hands(hands)}."


def _read_text(profile: Mapping[str, Any]) -> str:
    if not profile:
        return "The bot has no read on you."
    labels = {"vpip": "VPIP", "pfr": "PFR", "three_bet": "3-bet"}
    figures = [f"{label} {_percent(profile[key], 1)}" for key, label in labels.items()]
    lines = [f"{printable(profile['type'])} after {_hands(profile['hands'] or 0)}"]
    lines[0] += f": {', '.join(figures)}"
    if profile["leak"]:
        lines.append(printable(f"  Your leak: {profile['leak']}"))
    for street, pair in profile["thresholds"].items():
        below, above = _percent(pair["alpha"]), _percent(pair["beta"])
        lines.append(
            f"  {printable(street):8} folds below a win rate of {below}, raises above {above}"
        )
    return "\n".join(lines)


def _review_text(report: Mapping[str, Any]) -> str:
    lines = [f"Mistakes: {report['disagreements']:,} of your {report['decisions']:,} decisions."]
    lines += [f"Hand {spot['hand']}. {_verdict_text(spot)}" for spot in report["spots"]]
    return "\n".join(lines)


def _option(option: Mapping[str, Any]) -> str:
    value = "" if option["ev_bb"] is None else f"{option['ev_bb']:+8.1f} bb"
    mark = ">" if option["played"] else " "
    return f"  {mark} {option['action']:24}{option['probability']:5.0%}{value}"


def _hands(count: float) -> str:
    return "1 hand" if count == 1 else f"{count:,.0f} hands"


def _percent(value: float | None, scale: float = 100) -> str:
    return "-" if value is None else f"{value * scale:.0f}%"
