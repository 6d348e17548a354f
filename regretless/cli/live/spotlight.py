"""One hand told street by street, with what our policy made of each of its turns."""

from itertools import groupby

from rich.text import Text

from regretless.games.cards import CARD_NAMES, Cards
from regretless.games.notation.pictures import describe_action, move_of
from regretless.games.positions import street_name
from regretless.games.record import DecisionNote, HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.support.text import printable

_SUITS = {"c": ("♣", "green"), "d": ("♦", "bright_blue"), "h": ("♥", "red"), "s": ("♠", "default")}
_MARGIN = " " * 11
_RARE = 0.005
_MIX_WIDTH = 32  # what is left of 80 columns


def tell_hand(hand: HandRecord, position: int, symbols: bool) -> Text:
    """`symbols` says whether the terminal can show suits as pictures."""
    net, game = hand.net[position], hand.game
    story = Text.assemble((f"Hand {hand.number + 1:,}", "bold"), "  holding ")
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
    others = [it for it in chances if it != action and chances[it] >= _RARE]
    mix = [
        f"{_label(before, it)} {f'{chances[it]:.0%}' if chances[it] >= _RARE else '<1%'}"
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
