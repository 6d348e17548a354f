"""Betting as players say it: `BTN raises 2.5, BB calls / BB checks, BTN bets 33%`."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from regretless.games.notation.pictures import describe_action, format_money, street_bet
from regretless.games.positions import POSITION_ORDER, position_names, street_name
from regretless.games.record import Origin
from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

MAX_LENGTH = 2_000

_VERBS = {
    spelling: meaning
    for meaning, verbs in {
        "fold": "fold",
        "check": "check",
        "call": "call limp complete flat",
        "raise": "raise bet open reraise re-raise check-raise squeeze lead cbet c-bet "
        "3bet 3-bet 4bet 4-bet 5bet 5-bet",
        "all-in": "shove jam all-in allin",
    }.items()
    for verb in verbs.split()
    for spelling in (verb, f"{verb}s")
}
_FILLERS = {"to", "goes", "is", "the", "of", "for"}
_NICKNAMES = {"BU": "BTN", "BUTTON": "BTN", "MP": "HJ"}
_SIZE = re.compile(r"([0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+)(bb|x|%|%pot|pot|)")


def in_big_blinds(game: Game) -> Origin:
    return Origin(currency="bb", chips_per_unit=game.big_blind)


def share_of_pot(betting: Betting, share: float) -> Action:
    """As `Betting.pot_raise`, but half a chip rounds up, as it does in other solvers."""
    return betting.nearest_raise(betting.top + int(share * (betting.pot + betting.to_call) + 0.5))


def seats_by_name(players: int) -> dict[str, int]:
    seats = {name: at for at, name in enumerate(position_names(players))}
    return seats | ({"SB": 1} if players == 2 else {})


def seat_called(word: str, seats: Mapping[str, int]) -> int:
    name = _NICKNAMES.get(word.upper(), word.upper())
    if name in seats:
        return seats[name]
    if name in POSITION_ORDER:
        raise BadInput(f"there is no {name} here, only {', '.join(seats)}")
    raise BadInput(f"{quoted(word)} is not a position{_hint(name, seats)}")


def positions_in(line: str) -> set[str]:
    words = re.findall(r"[A-Z0-9+]+", line[:MAX_LENGTH].upper())
    return {_NICKNAMES.get(it, it) for it in words} & set(POSITION_ORDER)


def describe_line(betting: Betting, units: Origin) -> str:
    """The action so far, street by street, without the early folds."""
    positions = position_names(betting.game.players)
    streets: list[list[str]] = [[] for _ in range(betting.round + 1)]
    for before, action in betting.steps():
        if action != FOLD or before.raises > 1 or before.round:
            act = describe_action(before, action, units)
            streets[before.round].append(f"{positions[before.actor]} {act}")
    return " / ".join(", ".join(acts) for acts in streets if acts)


def pass_to_next_round(betting: Betting, street: int) -> Betting:
    """Whoever has yet to act in `street` checks or folds."""
    while betting.round == street and not betting.finished:
        betting = betting.after(betting.check_or_fold())
    if betting.finished:
        raise BadInput(f"the hand is over before the {street_name(betting.game, street)} ends")
    return betting


@dataclass(frozen=True)
class LineReader:
    """A player who is passed over checks or folds. An amount is a total for the street."""

    seats: Mapping[str, int]
    units: Origin

    def play(self, betting: Betting, line: str, source: str = "--line") -> Betting:
        if len(line) > MAX_LENGTH:
            raise BadInput(f"{source} is over {MAX_LENGTH:,} characters long")
        street = betting.round
        for part in re.finditer(r"/|[^\s,;/][^,;/]*", line):
            try:
                if part[0] == "/":
                    betting, street = pass_to_next_round(betting, street), street + 1
                else:
                    street, betting = betting.round, self._after(betting, part[0])
            except BadInput as error:
                place = f"character {part.start() + 1}, in {quoted(part[0].strip())}"
                raise BadInput(f"{source}, at {place}: {error}") from None
        return betting

    def action(self, betting: Betting, text: str) -> Action:
        """One action of the player to act, such as `bet 33%`."""
        if betting.finished:
            raise BadInput("the hand is over")
        verb, *rest = _words(text) or [""]
        meaning, size = _VERBS.get(verb), "".join(rest)
        if meaning is None:
            raise BadInput(f"{quoted(verb)} is not an action{_hint(verb, _VERBS)}")
        if meaning == "raise" or (meaning == "all-in" and betting.max_raise):
            return self._raise(betting, "all-in" if meaning == "all-in" else size)
        if size and meaning != "all-in" and not (meaning == "call" and self._calls(betting, size)):
            owed = f"a call is {self._money(betting.to_call)}" if meaning == "call" else ""
            raise BadInput(
                f"{quoted(' '.join(rest))} does not fit: {owed or 'is a comma missing?'}"
            )
        if meaning == "check" and betting.to_call:
            raise BadInput(f"there is a bet of {self._money(betting.to_call)} to call")
        if meaning != "check" and not betting.to_call:
            raise BadInput(f"there is no bet to {'fold to' if meaning == 'fold' else 'call'}")
        return FOLD if meaning == "fold" else CALL

    def _after(self, betting: Betting, text: str) -> Betting:
        first, *rest = _words(text) or [text]
        placed = first.upper() in self.seats or positions_in(first) or _VERBS.keys() & rest
        if first in _VERBS or not placed:
            return betting.after(self.action(betting, text))
        betting = _pass_to(betting, seat_called(first, self.seats), first.upper())
        return betting.after(self.action(betting, " ".join(rest))) if rest else betting

    def _raise(self, betting: Betting, size: str) -> Action:
        if not betting.max_raise:
            raise BadInput("no raise is allowed here")
        if size == "all-in" or (betting.game.limit and not size):
            return raise_to(betting.max_raise)
        if not (match := _SIZE.fullmatch("1pot" if size == "pot" else size)):
            raise BadInput("the size must be such as 2.5, 33%, 3x, pot or all-in")
        number, unit, base = float(match[1]), match[2], betting.round_base
        if unit.startswith(("%", "pot")):
            return share_of_pot(betting, number / 100 if "%" in unit else number)
        if unit == "x" and betting.top == base:
            raise BadInput("there is no bet to multiply: give a share of the pot, such as 150%")
        chips = betting.top - base if unit == "x" else self.units.chips_per_unit
        if not betting.allows(action := raise_to(base + round(number * chips))):
            least, most = (self._money(it - base) for it in (betting.min_raise, betting.max_raise))
            raise BadInput(f"the size must be from {least} to {most}")
        return action

    def _calls(self, betting: Betting, size: str) -> bool:
        """Players name either what a call adds or its total."""
        match, owed = _SIZE.fullmatch(size), betting.to_call
        chips = round(float(match[1]) * self.units.chips_per_unit) if match else None
        return size == "all-in" or chips in (owed, owed + street_bet(betting, betting.actor))

    def _money(self, chips: int) -> str:
        return format_money(chips, self.units)


def _words(text: str) -> list[str]:
    words = re.sub(r"all[ -]?in\b", "all-in", text.lower()).replace(":", " ").rstrip("?. ").split()
    return [word for word in words if word not in _FILLERS]


def _pass_to(betting: Betting, position: int, name: str) -> Betting:
    if betting.finished or position not in betting.unfolded:
        raise BadInput("the hand is over" if betting.finished else f"{name} has folded")
    start = betting
    while betting.actor != position:
        betting = betting.after(betting.check_or_fold())
        if betting.finished or betting.round != start.round:
            street = street_name(start.game, start.round)
            raise BadInput(f"it is not the turn of {name}, whom the {street} action never reaches")
    return betting


def _hint(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), 1, 0.65)
    return f"; did you mean {quoted(close[0])}?" if close else ""
