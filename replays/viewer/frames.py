"""Frames: moments of a hand as plain JSON values, which `static/table.js` draws."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from regretless.games.cards import CARD_NAMES, Cards, format_cards
from regretless.games.notation.pictures import (
    all_in_words,
    format_money,
    made_hand,
    move_of,
    names_of,
    street_bet,
)
from regretless.games.notation.reasons import RAREST_OPTION, reasons_in_words
from regretless.games.positions import position_names, street_name
from regretless.games.record import DecisionNote, HandRecord, Origin
from regretless.games.rules.actions import FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import UNLIMITED_STACK
from regretless.games.rules.pots import contested_pot
from regretless.games.view import View
from regretless.replays.payouts import awards, contested_pots, winnings

STATIC = Path(__file__).with_name("static")
# What any page with a table or a graph needs, in the order to load it.
ASSETS = {
    name: STATIC / name
    for name in ("amounts.js", "table.js", "table.css", "stage.css", "graph.js", "graph.css")
}

Frame = dict[str, Any]
Words = list[str | float]  # the numbers are chips, which a page may write as big blinds


def live_frame(view: View) -> Frame:
    """A hand in progress. A spectator's View has no hole cards."""
    holes = [view.hole if at == view.position else () for at in range(view.game.players)]
    table = _Table(view.hand, names_of(view), holes, view.board, max(view.position, 0))
    return table.frame(view.betting, view.round, table.last_action(view.betting))


def hand_frames(hand: HandRecord, bottom: int = 0) -> list[Frame]:
    """The blinds, each action and each street, then the result. Every known card is face up."""
    table, steps = _table_of(hand, bottom), hand.betting.steps()
    notes = {note.step: note for note in hand.notes}
    bonus: Words = [", and the house adds ", hand.bonus] if hand.bonus else []
    frames, street = list[Frame](), 0
    for step, after in enumerate([*(before for before, _ in steps), hand.betting], -1):
        words = table.last_action(after) or ["The cards are dealt", *bonus]
        frames.append(table.frame(after, street, words) | ({"step": step} if step >= 0 else {}))
        if note := notes.get(step):
            frames[-1]["note"] = _note(note, *steps[step], hand.origin)
        if after.finished and (uncalled := after.pot - contested_pot(after)):
            table = table._replace(returned=uncalled)
            name = hand.names[after.put.index(max(after.put))]
            frames.append(table.frame(after, street, ["Uncalled ", uncalled, f" back to {name}"]))
        while street < after.round and hand.game.board_size[street + 1] <= len(hand.board):
            street += 1
            boards = [it[: hand.game.board_size[street]] for it in (hand.board, *table.beside)]
            cards = " and ".join(format_cards(board, " ") for board in boards)
            name = street_name(hand.game, street).capitalize()
            frames.append(table.frame(after, street, [f"{name}: {cards}"]))
        if step + 1 < len(steps):
            street = after.round  # even if the log hides its cards
    again = () if table.beside else _runs_again(hand, table)
    return [*frames, *again, final_frame(hand, bottom)]


def _runs_again(hand: HandRecord, table: "_Table") -> Iterator[Frame]:
    for run, board in enumerate(hand.other_boards):
        for street, size in enumerate(hand.game.board_size):
            if board[:size] != hand.board[:size]:
                said = f"{street_name(hand.game, street).capitalize()} again"
                words: Words = [f"{said}: {format_cards(board[:size], ' ')}"]
                dealt = table._replace(beside=(*hand.other_boards[:run], board[:size]))
                yield dealt.frame(hand.betting, hand.betting.round, words)


def final_frame(hand: HandRecord, bottom: int = 0) -> Frame:
    """The pot pushed to its winners."""
    betting, table = hand.betting, _table_of(hand, bottom)._replace(beside=hand.other_boards)
    frame = table.frame(betting, betting.round, _payout(hand))
    for at, (seat, won) in enumerate(zip(frame["seats"], winnings(hand), strict=True)):
        seat |= {"bet": 0, "action": None, "all_in": False, "won": won, "net": hand.net[at]}
        if seat["stack"] is not None:
            seat["stack"] = hand.stacks[at] + hand.net[at]
        if betting.showdown and at in betting.unfolded and at not in hand.mucked:
            seat["hand"] = made_hand(hand, at)
        if at in hand.cashed_out:
            seat["badge"] = "cashed out"
    return frame | {"pot": 0, "pots": [], "total": contested_pot(betting) + hand.bonus}


def _payout(hand: HandRecord) -> Words:
    """Where every chip of the pot went."""
    pots, clauses = awards(hand), list[Words]()
    for index, (chips, shares) in enumerate(pots):
        if not shares:
            continue
        who = " and ".join(hand.names[at] for at in shares)
        paid, pot = sum(shares.values()), "a side pot of " if index else "the main pot of "
        clauses.append([f"{who} {'split' if len(shares) > 1 else 'wins'} "])
        if len(pots) == 1:
            clauses[-1] += [paid]
        else:
            clauses[-1] += [pot, chips] if round(paid) == chips else [paid, f" from {pot}", chips]
    clauses += [["rake ", hand.rake]] if hand.rake else []
    if hand.cashed_out:
        won = winnings(hand)
        kept = sum(chips - sum(shares.values()) for chips, shares in pots) - hand.rake
        clauses += [["the house takes ", kept]] if kept > 0 else []
        clauses += [[f"{hand.names[at]} cashes out for ", won[at]] for at in hand.cashed_out]
    return [word for clause in clauses for word in ("; ", *clause)][1:]


class _Table(NamedTuple):
    """What a Betting does not say about the table."""

    number: int
    names: Sequence[str]
    holes: Sequence[Cards]
    board: Cards
    bottom: int
    origin: Origin = Origin()
    bonus: float = 0
    beside: tuple[Cards, ...] = ()  # more boards
    returned: int = 0  # an uncalled bet, once it has gone back

    def last_action(self, betting: Betting) -> Words:
        if (before := betting.previous) is None:
            return []
        return [f"{self.names[before.actor]} ", *_action(before, betting.last, self.origin, "s")]

    def frame(self, betting: Betting, street: int, words: Words) -> Frame:
        """`street` lags behind the betting while a closing call or a run-out is being shown."""
        game, size = betting.game, betting.game.board_size[street]
        moves = [(before, move_of(before, action)) for before, action in betting.steps()]
        opening = next((before for before, _ in moves if before.round == street), None)
        latest = {
            before.actor: {"verb": move.verb, "amount": move.amount}
            for before, move in moves
            if before.round == street or move.verb == "fold"
        }
        seats: list[dict[str, Any]] = []
        for at in range(game.players):
            if opening:
                bet = max(betting.put[at] - opening.round_base, 0)
            else:
                bet = 0 if street else street_bet(betting, at)
            acting = at == betting.actor and street == betting.round
            seats.append(self._seat(betting, at, bet) | {"action": latest.get(at)})
            seats[-1]["acting"] = acting
        total = betting.pot - self.returned + self.bonus
        swept = contested_pots(opening or betting, self.bonus) if street else []
        return {
            "title": f"Hand {self.number}",
            "street": street_name(game, street),
            "board": _names(self.board[:size]),
            "other_boards": [_names(board[:size]) for board in self.beside if size],
            "pot": total - sum(seat["bet"] for seat in seats),
            "pots": [pot.chips for pot in swept] if swept[1:] else [],
            "total": total,
            "big_blind": game.big_blind,
            "chips_per_unit": self.origin.chips_per_unit,
            "currency": self.origin.currency,
            "bottom": self.bottom,
            "seats": seats,
            "words": words,
            "caption": "".join(
                it if isinstance(it, str) else format_money(it, self.origin) for it in words
            ),
        }

    def _seat(self, betting: Betting, at: int, bet: int) -> dict[str, Any]:
        game, folded = betting.game, at not in betting.unfolded
        back = self.returned if betting.put[at] == max(betting.put) else 0
        over_cap = (self.origin.stacks or game.stacks)[at] - game.stacks[at]
        stack = betting.behind(at) + back + over_cap
        return {
            "name": self.names[at],
            "position": position_names(game.players)[at],
            "stack": None if game.stacks[at] == UNLIMITED_STACK else stack,
            "bet": max(bet - back, 0),
            "cards": _names(self.holes[at]) or [None] * game.hole_cards,
            "folded": folded,
            "all_in": not folded and not stack,
            "button": at == game.players - 1,
        }


def _table_of(hand: HandRecord, bottom: int) -> _Table:
    """A second board that was bet on is dealt beside the first. Any other is run after it."""
    last = hand.betting.previous
    size = hand.game.board_size[last.round if last else 0]
    bet_on = any(board[:size] != hand.board[:size] for board in hand.other_boards)
    facts = hand.number, hand.names, hand.holes, hand.board, bottom, hand.origin, hand.bonus
    return _Table(*facts, beside=hand.other_boards if bet_on else ())


def _names(cards: Cards) -> list[str]:
    return [CARD_NAMES[card] for card in cards]


def _action(before: Betting, action: Action, origin: Origin, ending: str = "") -> Words:
    verb, amount, all_in = move_of(before, action)
    words: Words = [verb + ending]
    words += [" to " if verb == "raise" else " ", amount] if amount else []
    return [*words, all_in_words(before, origin)] if all_in else words


def _note(note: DecisionNote, before: Betting, played: Action, origin: Origin) -> dict[str, Any]:
    """In the shape of a review's verdict."""
    options = [
        {
            "words": _action(before, action, origin),
            "probability": note.probabilities.get(action, 0),
            "ev_bb": note.evs[action] / before.game.big_blind if action in note.evs else None,
            "played": action == played,
        }
        for action in sorted({*note.probabilities, played}, key=lambda it: (it != FOLD, it.to))
        if note.probabilities.get(action, 0) >= RAREST_OPTION or action == played
    ]
    fallback = note.fallback and f"The policy's own answer was not used: {note.fallback}."
    reason = fallback or reasons_in_words(note.reasons, before)
    return {"options": options, "reason": reason, "estimate": not note.reasons.get("solved")}
