"""What the demo shows: a hand now and then, the read on the opponent, and the winnings."""

import math
import time
from collections.abc import Sequence
from itertools import groupby

from rich.console import Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.text import Text

from regretless.adapters.table import HandEnded
from regretless.bot.session.report import Report
from regretless.cli.live.line import LiveLine
from regretless.cli.output import status
from regretless.games.cards import CARD_NAMES, Cards
from regretless.games.notation.pictures import describe_action, move_of
from regretless.games.notation.reasons import RAREST_OPTION
from regretless.games.positions import street_name
from regretless.games.record import DecisionNote, HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.support.text import printable

_FIRST_SPOTLIGHT, _SPOTLIGHT_PERIOD = 1.0, 5.0  # seconds
_COLUMNS, _ROWS = 60, 5
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_STATISTICS = {
    "vpip": "plays {:.0f}% of hands",
    "pfr": "raises {:.0f}%",
    "three_bet": "3-bets {:.0f}%",
}
_SUITS = {"c": ("♣", "green"), "d": ("♦", "bright_blue"), "h": ("♥", "red"), "s": ("♠", "default")}
_MARGIN = " " * 11
_MIX_WIDTH = 32  # what is left of 80 columns


class Commentary(LiveLine):
    def __init__(self, hands: int, seconds: float | None) -> None:
        """The demo ends after so many hands or seconds, whichever come first."""
        self._hands, self._seconds = hands, seconds or math.inf
        self._winnings: list[float] = []  # by column of the graph
        self._best: HandEnded | None = None
        self._next_spotlight: float | None = None
        self._types: dict[str, str] = {}
        self._unicode = status.encoding.startswith("utf")

    def hand_ended(self, ended: HandEnded, report: Report) -> None:
        column = math.ceil(self._progress(report) * _COLUMNS) - 1
        self._winnings[column:] = [report.net] * max(column + 1 - len(self._winnings), 1)
        self._announce_reads(report)
        if self._best is None or _interest(ended) > _interest(self._best):
            self._best = ended
        now = time.monotonic()
        self._next_spotlight = self._next_spotlight or now + _FIRST_SPOTLIGHT
        if now >= self._next_spotlight:
            self._next_spotlight = now + _SPOTLIGHT_PERIOD
            self._tell_best_hand()

    async def stop(self, report: Report) -> None:
        await super().stop(report)
        self._tell_best_hand()
        if status.is_terminal and report.hands:
            status.print(self._graph(), end="\n\n")

    def render(self) -> RenderableType:
        bar = ProgressBar(1, self._progress(self.session.report), width=_COLUMNS)
        return Group(self._graph(), bar, Text(), super().render())

    def _progress(self, report: Report) -> float:
        elapsed = time.monotonic() - report.started
        return min(max(report.hands / self._hands, elapsed / self._seconds), 1)

    def _tell_best_hand(self) -> None:
        if self._best is not None:
            status.print(tell_hand(self._best.hand, self._best.position, self._unicode))
        self._best = None

    def _announce_reads(self, report: Report) -> None:
        for name, profile in report.opponents.items():
            kind = str(profile.get("type", "unknown"))
            if kind != self._types.get(name, "unknown"):
                self._types[name] = kind
                facts = [
                    phrase.format(profile[key])
                    for key, phrase in _STATISTICS.items()
                    if isinstance(profile.get(key), int | float)
                ]
                news = Text(f"After {report.hands:,} hands, {printable(name)} looks ")
                news.append(printable(kind), "bold magenta")
                status.print(news.append(f":\n  it {', '.join(facts)}.\n" if facts else ".\n"))

    def _graph(self) -> Text:
        winnings = list(self._winnings)  # the display's own thread calls this
        rows = _bars(winnings, _EIGHTHS if self._unicode else "  ....###")
        low, high = min([0, *winnings]), max([0, *winnings])
        labels = [f"{high:+,.0f} chips", *[""] * (_ROWS - 2), f"{low:,.0f}"]
        graph = Text(no_wrap=True, overflow="crop")
        for row, label in zip(rows, labels, strict=True):
            graph.append("\n" if graph else "")
            for cell, total in zip(row, winnings, strict=True):
                graph.append(cell, "green" if total >= 0 else "red")
            graph.append(" " * (_COLUMNS - len(row)) + f" {label}", "dim")
        return graph


def _bars(values: Sequence[float], cells: str) -> list[list[str]]:
    """A bar for each value, top row first, rising from the lowest value or from zero."""
    low, high = min([0, *values]), max([0, *values])
    heights = [1 + round((8 * _ROWS - 1) * (value - low) / (high - low or 1)) for value in values]
    return [
        [cells[min(max(height - 8 * row, 0), 8)] for height in heights]
        for row in reversed(range(_ROWS))
    ]


def _interest(ended: HandEnded) -> tuple[int, int]:
    """The longest hands and then the largest pots, whoever won them."""
    hand = ended.hand
    return min(len(hand.notes), 4), hand.betting.pot


def tell_hand(hand: HandRecord, position: int, symbols: bool) -> Text:
    """`symbols` says whether the terminal can show suits as pictures."""
    net, game = hand.net[position], hand.game
    story = Text.assemble((f"Hand {hand.number:,}", "bold"), "  holding ")
    story.append_text(_cards(hand.holes[position], symbols))
    notes = {note.step: note for note in hand.notes}
    steps = enumerate(hand.betting.steps())
    for street, turns in groupby(steps, key=lambda turn: turn[1][0].round):
        story.append(f"\n  {street_name(game, street):9}", "dim")
        board = hand.board[: game.board_size[street]]
        story.append_text(_cards(board, symbols).append(f"\n{_MARGIN}" if board else ""))
        lines = [
            _turn(hand.names[before.actor], before, action, notes.get(step))
            for step, (before, action) in turns
        ]
        story.append_text(Text(f"\n{_MARGIN}").join(lines))
    if hand.betting.showdown:
        story.append(f"\n  {'showdown':9}", "dim").append_text(_cards(hand.board, symbols))
        for at in hand.betting.unfolded:
            if at != position:
                story.append(f"\n{_MARGIN}{printable(hand.names[at])} shows ")
                story.append_text(_cards(hand.holes[at], symbols))
    colour = "bold green" if net >= 0 else "bold red"
    return story.append(f"\n  {'result':9}", "dim").append(f"{net:+,.0f} chips\n", colour)


def _turn(name: str, before: Betting, action: Action, note: DecisionNote | None) -> Text:
    said = f"{printable(name)} {describe_action(before, action)}"
    if note is None:
        return Text(said)
    chances = {action: 0.0, **note.probabilities}
    others = [it for it in chances if it != action and chances[it] >= RAREST_OPTION]
    mix = [
        f"{_label(before, it)} {f'{chances[it]:.0%}' if chances[it] >= RAREST_OPTION else '<1%'}"
        for it in (action, *sorted(others, key=lambda it: -chances[it]))
    ]
    while len(mix) > 1 and len(", ".join(mix)) > _MIX_WIDTH:
        mix.pop()
    return Text.assemble((f"{said:36} ", "cyan"), (", ".join(mix), "dim"))


def _label(before: Betting, action: Action) -> str:
    verb, amount, all_in = move_of(before, action)
    if action.kind != "r":
        return verb
    return "all-in" if all_in else f"{verb} {amount:,}"


def _cards(cards: Cards, symbols: bool) -> Text:
    faces = []
    for card in cards:
        rank, suit = CARD_NAMES[card][0], CARD_NAMES[card][1]
        picture, colour = _SUITS[suit]
        faces.append(Text(rank + (picture if symbols else suit), f"bold {colour}"))
    return Text(" ").join(faces)
