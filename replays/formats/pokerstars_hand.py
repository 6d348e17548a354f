"""The body of one PokerStars hand: gathering what its lines say, then playing it by the rules."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from regretless.games.cards import Cards, parse_cards
from regretless.games.notation.json_hands import check_hand
from regretless.games.positions import big_blind_position
from regretless.games.record import HandRecord, Origin
from regretless.games.rules.game import MAX_SEATS, Game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.replays.formats.casino import LIMIT_CAPS, LoggedAction, play_moves
from regretless.replays.payouts import check_payout

AMOUNT = r"[^\d\s(]{0,3}(\d[\d,]{0,18}(?:\.\d{1,2})?)"
_TABLE = re.compile(r"Table '(.*)'.*?Seat #(\d{1,2}) is the button")
_SEAT = re.compile(rf"Seat (\d{{1,2}}): (.+) \({AMOUNT} in chips")
_POST = re.compile(rf"posts (small blind|big blind|small & big blinds|the ante|straddle) {AMOUNT}")
_WAGER = re.compile(rf"(calls|bets|raises \S+ to) {AMOUNT}")
_STREET = re.compile(r"\*\*\* (?:(FIRST|SECOND|THIRD) )?(FLOP|TURN|RIVER) \*\*\*")
_CARDS = re.compile(r"\[([^\[\]]{2,20})\]")
_DEALT = re.compile(r"Dealt to (.+) \[([^\[\]]{5,7})\]")
_PAID_OUT = re.compile(rf"(.+) (collected|cashed out the hand for) {AMOUNT}")
_TOTAL = re.compile(rf"Total pot {AMOUNT}.*?\| Rake {AMOUNT}")
_SUMMARY_CARDS = re.compile(r"Seat (\d{1,2}): .* (?:mucked|showed) \[([^\[\]]{5,7})\]")
_STREETS = {"FLOP": 1, "TURN": 2, "RIVER": 3}


class Stakes(NamedTuple):
    limit: bool
    small: int  # the blinds, or in limit the two sizes of bet
    big: int
    cap: int  # on what a player can lose in the hand; 0 if there is none


@dataclass(slots=True)
class _Player:
    name: str
    seat: int
    stack: int
    dealt_in: bool = False
    ante: int = 0
    dead_blind: int = 0
    blind: int = 0
    wagered: int = 0  # on the streets that are over
    bet: int = 0  # on this street
    collected: int = 0
    hole: Cards = ()
    showed: bool = False
    cashed_out: bool = False


def to_chips(text: str, unit: int) -> int:
    whole, _, cents = text.replace(",", "").partition(".")
    if not (whole + cents).isdecimal() or len(cents) > 2 or (unit == 1 and cents.strip("0")):
        raise BadInput(f"{quoted(text)} is not an amount at these stakes")
    return int(whole + cents.ljust(2, "0")) * unit // 100


class HandText:
    """Unknown lines, such as chat, are passed over: the checks would catch a lost action."""

    def __init__(self, stakes: Stakes, origin: Origin) -> None:
        self._stakes, self._origin = stakes, origin
        self._players: dict[str, _Player] = {}
        self._moves: list[tuple[int, _Player, str, int]] = []
        self._boards: dict[str, Cards] = {}
        self._button = self._street = 0
        self._last_blind: _Player | None = None  # the action starts after them
        self._small_blind_posted = self._in_summary = False
        self._rake: int | None = None

    def read_line(self, line: str) -> None:
        name = line.rpartition(": ")[0]
        while name not in self._players and ": " in name:  # a name or a comment may hold a colon
            name = name.rpartition(": ")[0]
        if self._in_summary:
            self._read_summary(line)
        elif (player := self._players.get(name)) and " in chips" not in line:
            self._read_act(player, line[len(name) + 2 :])
        elif line.startswith("*** "):
            self._read_street(line)
        elif seat := _SEAT.match(line):
            if seat[2] in self._players:
                raise BadInput(f"{quoted(seat[2])} is seated twice")
            if len(self._players) == MAX_SEATS:
                raise BadInput(f"the table has over {MAX_SEATS} seats")
            self._players[seat[2]] = _Player(seat[2], int(seat[1]), self._chips(seat[3]))
        elif table := _TABLE.match(line):
            self._origin, self._button = self._origin._replace(table=table[1]), int(table[2])
        elif (dealt := _DEALT.match(line)) and dealt[1] in self._players:
            self._players[dealt[1]].hole = parse_cards(dealt[2])
        elif (paid := _PAID_OUT.match(line)) and (player := self._players.get(paid[1])):
            player.collected += self._chips(paid[3])
            player.cashed_out |= paid[2] != "collected"

    def _chips(self, text: str) -> int:
        return to_chips(text, self._origin.chips_per_unit)

    def _read_act(self, player: _Player, act: str) -> None:
        if act.startswith(("folds", "checks")):
            self._move(player, "f" if act[0] == "f" else "c")
        elif wager := _WAGER.match(act):
            chips, calls = self._chips(wager[2]), wager[1] == "calls"
            player.bet = player.bet + chips if calls else chips
            self._move(player, "c" if calls else "r")
        elif post := _POST.match(act):
            self._post(player, post[1], self._chips(post[2]))
        if act.startswith(("shows [", "folds [")) and (cards := _CARDS.search(act)):
            hole = parse_cards(cards[1])
            if len(hole) == 2:  # showing one card claims nothing
                player.hole, player.showed = hole, True

    def _move(self, player: _Player, kind: str) -> None:
        player.dealt_in = True
        self._moves.append((self._street, player, kind, player.bet))

    def _post(self, player: _Player, kind: str, chips: int) -> None:
        player.dealt_in = True
        if kind == "the ante":
            player.ante = chips
        elif kind == "small blind" and (self._small_blind_posted or self._last_blind):
            player.dead_blind = chips  # making up for a missed one
        else:
            full = self._big_blind() if kind in ("big blind", "small & big blinds") else chips
            player.bet = min(chips, full)
            player.dead_blind = chips - player.bet
            player.blind = full  # a short big blind does not lower the price of a call
            self._small_blind_posted |= kind == "small blind"
            if kind == "straddle" or (kind == "big blind" and self._last_blind is None):
                self._last_blind = player

    def _big_blind(self) -> int:
        return self._stakes.small if self._stakes.limit else self._stakes.big

    def _read_street(self, line: str) -> None:
        self._in_summary = line.startswith("*** SUMMARY")
        if street := _STREET.match(line):
            self._boards[street[1] or "FIRST"] = parse_cards(" ".join(_CARDS.findall(line)))
            self._street = _STREETS[street[2]]
            for player in self._players.values():
                player.wagered, player.bet = player.wagered + player.bet, 0

    def _read_summary(self, line: str) -> None:
        if total := _TOTAL.match(line):
            self._rake = self._chips(total[2])
        elif "[" in line and (cards := _SUMMARY_CARDS.match(line)):
            for player in self._players.values():
                if player.seat == int(cards[1]):
                    player.hole = parse_cards(cards[2])

    def record(self) -> HandRecord:
        """The results are the text's own sums, so that the rules can check them."""
        if self._rake is None:
            raise BadInput("the hand is cut off before its summary")
        players = self._by_position()
        if self._last_blind is None:
            self._find_silent_big_blind(players)
        names = tuple([player.name for player in players])
        moves = [
            LoggedAction(street, names.index(who.name), kind, to)
            for street, who, kind, to in self._moves
        ]
        betting = play_moves(self._game(players), moves, names)
        shown = betting.unfolded if betting.showdown else ()
        board, *other_boards = self._boards.values() or [()]
        hand = HandRecord(
            int(self._origin.id),
            names,
            betting,
            tuple([player.hole for player in players]),
            board,
            _results(players),
            mucked=tuple(at for at in shown if not (players[at].showed or players[at].collected)),
            other_boards=tuple(other_boards),
            rake=self._rake,
            origin=self._origin,
            cashed_out=tuple(at for at, player in enumerate(players) if player.cashed_out),
        )
        check_hand(hand)
        return check_payout(hand)

    def _by_position(self) -> list[_Player]:
        dealt_in = [player for player in self._players.values() if player.dealt_in]
        if len(dealt_in) < 2:
            raise BadInput("the hand has fewer than two players")
        return sorted(dealt_in, key=lambda player: (player.seat <= self._button, player.seat))

    def _find_silent_big_blind(self, players: list[_Player]) -> None:
        """One who is all-in for the ante posts no blind, and the others must still call it."""
        small = [at for at, player in enumerate(players) if player.blind]
        count = len(players)
        # With no small blind either, it is the usual seat, or the first if that blind is dead.
        seats = [(small[0] + 1) % count] if small else [big_blind_position(count), 0]
        if broke := [players[at] for at in seats if players[at].ante >= players[at].stack]:
            self._last_blind = broke[0]
            self._last_blind.blind = self._big_blind()

    def _game(self, players: list[_Player]) -> Game:
        stakes, big_blind = self._stakes, self._big_blind()
        blinds = tuple([player.blind for player in players])
        ante = max([player.ante for player in players])
        last_blind = players.index(self._last_blind) if self._last_blind else 0
        return Game(
            tuple([min(player.stack, stakes.cap or player.stack) for player in players]),
            blinds,
            ((last_blind + 1) % len(players), 0, 0, 0),
            tuple([(ante if player.ante else 0) + player.dead_blind for player in players]),
            raise_sizes=(stakes.small,) * 2 + (stakes.big,) * 2 if stakes.limit else (),
            max_raises=LIMIT_CAPS if stakes.limit else (),
            rules="casino",
            min_bet=0 if max(blinds) == big_blind else big_blind,
        )


def _results(players: list[_Player]) -> tuple[int, ...]:
    """An uncalled bet goes back, whether or not the text says so."""
    wagers = [player.wagered + player.bet for player in players]
    matched = sorted(wagers)[-2]
    return tuple(
        player.collected - player.ante - player.dead_blind - min(wager, matched)
        for player, wager in zip(players, wagers, strict=True)
    )
