"""Frames: moments of a hand as plain JSON values, which `static/table.js` draws."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from regretless.games.cards import CARD_NAMES, Cards
from regretless.games.notation.json_hands import board_is_whole
from regretless.games.notation.pictures import (
    describe_action,
    format_money,
    made_hand,
    move_of,
    names_of,
    street_bet,
)
from regretless.games.positions import position_names, street_name
from regretless.games.record import DecisionNote, HandRecord, Origin
from regretless.games.rules.actions import FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import UNLIMITED_STACK
from regretless.games.rules.pots import contested_pot, least_results, side_pots
from regretless.games.strength.evaluator import evaluate
from regretless.games.view import View

STATIC = Path(__file__).with_name("static")
# What any page with a table or a graph needs, in the order to load it.
ASSETS = {
    name: STATIC / name
    for name in ("amounts.js", "table.js", "table.css", "stage.css", "graph.js", "graph.css")
}

Frame = dict[str, Any]


def live_frame(view: View) -> Frame:
    """A hand in progress. A spectator's View has no hole cards."""
    holes = [view.hole if at == view.position else () for at in range(view.game.players)]
    table = _Table(view.hand, names_of(view), holes, view.board, max(view.position, 0), Origin())
    frame = table.frame(view.betting, view.round)
    frame["caption"] = table.last_action(view.betting)
    return frame


def hand_frames(hand: HandRecord, bottom: int = 0) -> list[Frame]:
    """The blinds, each action and each street, then the result. Every known card is face up."""
    table = _table_of(hand, bottom)
    steps, notes = hand.betting.steps(), {note.step: note for note in hand.notes}
    states = [*(before for before, _ in steps), hand.betting]
    frames = [table.frame(states[0], 0) | {"caption": "The cards are dealt"}]
    street = 0
    for step, after in enumerate(states):
        if step:
            frames.append(table.frame(after, street) | {"caption": table.last_action(after)})
            frames[-1]["step"] = step - 1
            if note := notes.get(step - 1):
                frames[-1]["note"] = _note(note, *steps[step - 1], hand.origin)
        while street < after.round and hand.game.board_size[street + 1] <= len(hand.board):
            street += 1
            cards = " ".join(_names(hand.board[: hand.game.board_size[street]]))
            caption = f"{street_name(hand.game, street).capitalize()}: {cards}"
            frames.append(table.frame(after, street) | {"caption": caption})
    return [*frames, final_frame(hand, bottom)]


def final_frame(hand: HandRecord, bottom: int = 0) -> Frame:
    """The pot pushed to its winners."""
    betting, least = hand.betting, least_results(hand.betting)
    frame = _table_of(hand, bottom).frame(betting, betting.round)
    wins = []
    for at, seat in enumerate(frame["seats"]):
        won = hand.net[at] - least[at]
        seat |= {"bet": 0, "action": None, "all_in": False, "won": won, "net": hand.net[at]}
        if seat["stack"] is not None:
            seat["stack"] = hand.game.stacks[at] + hand.net[at]
        if betting.showdown and at in betting.unfolded and at not in hand.mucked:
            seat["hand"] = made_hand(hand, at)
        if won > 0:
            wins.append(f"{hand.names[at]} wins {format_money(won, hand.origin)}")
    others = [_names(board) for board in hand.other_boards]
    caption = "; ".join(_pot_by_pot(hand)) or ", ".join(wins)
    return frame | {"pot": 0, "total": -sum(least), "other_boards": others, "caption": caption}


def _pot_by_pot(hand: HandRecord) -> list[str]:
    """Who won each pot, where there are several and the cards alone decided them."""
    shown = [at for at in hand.betting.unfolded if hand.holes[at] and at not in hand.mucked]
    unusual = hand.other_boards or hand.cashed_out or hand.rake or not board_is_whole(hand)
    if len(shown) < 2 or unusual:
        return []
    lines, left = list[str](), contested_pot(hand.betting)
    for chips, contenders in side_pots(hand.betting):
        chips = min(chips, left)  # an uncalled bet is no pot
        ranks = {at: evaluate(hand.holes[at] + hand.board) for at in contenders if at in shown}
        if chips and ranks:
            best = [hand.names[at] for at in ranks if ranks[at] == max(ranks.values())]
            pot = f"{'a side' if lines else 'the main'} pot of {format_money(chips, hand.origin)}"
            lines.append(f"{' and '.join(best)} {'split' if best[1:] else 'wins'} {pot}")
        left -= chips
    return lines if lines[1:] else []


class _Table:
    """What stays the same through one hand."""

    def __init__(
        self,
        number: int,
        names: Sequence[str],
        holes: Sequence[Cards],
        board: Cards,
        bottom: int,
        origin: Origin,
    ) -> None:
        self._number, self._names, self._holes, self._board = number, names, holes, board
        self._bottom, self._origin = bottom, origin

    def last_action(self, betting: Betting) -> str:
        if (before := betting.previous) is None:
            return ""
        return f"{self._names[before.actor]} {describe_action(before, betting.last, self._origin)}"

    def frame(self, betting: Betting, street: int) -> Frame:
        """`street` lags behind the betting while a closing call or a run-out is being shown."""
        game = betting.game
        moves = [(before, move_of(before, action)) for before, action in betting.steps()]
        on_street = [before for before, _ in moves if before.round == street]
        latest = {
            before.actor: {"verb": move.verb, "amount": move.amount}
            for before, move in moves
            if before.round == street or move.verb == "fold"
        }
        seats: list[dict[str, Any]] = [
            self._seat(betting, at) | {"action": latest.get(at)} for at in range(game.players)
        ]
        for at, seat in enumerate(seats):
            seat["acting"] = at == betting.actor and street == betting.round
            if on_street:
                seat["bet"] = max(betting.put[at] - on_street[0].round_base, 0)
            else:
                seat["bet"] = 0 if street else street_bet(betting, at)
        return {
            "title": f"Hand {self._number}",
            "street": street_name(game, street),
            "board": _names(self._board[: game.board_size[street]]),
            "other_boards": [],
            "pot": betting.pot - sum(seat["bet"] for seat in seats),
            "total": betting.pot,
            "big_blind": game.big_blind,
            "chips_per_unit": self._origin.chips_per_unit,
            "currency": self._origin.currency,
            "bottom": self._bottom,
            "seats": seats,
        }

    def _seat(self, betting: Betting, at: int) -> dict[str, Any]:
        game, folded = betting.game, at not in betting.unfolded
        return {
            "name": self._names[at],
            "position": position_names(game.players)[at],
            "stack": None if game.stacks[at] == UNLIMITED_STACK else betting.behind(at),
            "cards": _names(self._holes[at]) or [None] * game.hole_cards,
            "folded": folded,
            "all_in": not folded and not betting.behind(at),
            "button": at == game.players - 1,
        }


def _table_of(hand: HandRecord, bottom: int) -> _Table:
    return _Table(hand.number, hand.names, hand.holes, hand.board, bottom, hand.origin)


def _names(cards: Cards) -> list[str]:
    return [CARD_NAMES[card] for card in cards]


def _note(note: DecisionNote, before: Betting, played: Action, origin: Origin) -> dict[str, Any]:
    options = [
        {
            "action": describe_action(before, action, origin, ending=""),
            "probability": note.probabilities.get(action, 0),
            "ev": note.evs.get(action),
            "played": action == played,
        }
        for action in sorted({*note.probabilities, *note.evs}, key=lambda it: (it != FOLD, it.to))
        if note.probabilities.get(action, 0) >= 0.005 or action in note.evs or action == played
    ]
    details = {"reasons": note.reasons, "seconds": note.seconds, "fallback": note.fallback}
    return {"options": options, **details}
