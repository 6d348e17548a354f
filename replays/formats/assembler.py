"""A hand as casinos log it, put together: seats, posts, actions by name, and amounts by street."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from regretless.games.cards import Cards
from regretless.games.notation.json_hands import check_hand
from regretless.games.positions import big_blind_position
from regretless.games.record import HandRecord, Origin
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import MAX_SEATS, Game
from regretless.games.support.errors import BadInput, IllegalAction
from regretless.games.support.text import quoted
from regretless.replays.payouts import check_payout

LIMIT_CAPS = (3, 4, 4, 4)
CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "Rs.": "INR", "¥": "CNY"}
_BOARD_BEFORE = (0, 0, 3, 4)

# A live post counts towards a call and a dead one does not. Neither moves the start of the action.
Post = Literal["ante", "small blind", "big blind", "straddle", "live", "dead"]
# The street, the position, the kind as an Action's, and a raise's total for the street.
LoggedAction = tuple[int, int, str, int]


class TableStakes(NamedTuple):
    big_blind: int
    bets: tuple[int, ...] = ()  # by street, in limit
    cap: int = 0  # on what a player can lose in the hand


@dataclass(slots=True)
class LoggedPlayer:
    name: str
    seat: int
    stack: int
    dealt_in: bool = False
    dealt_to: bool = False  # the log shows their cards from the start
    ante: int = 0
    dead_blind: int = 0
    blind: int = 0
    wagered: int = 0  # on the streets that are over
    bet: int = 0  # on this street
    returned: int = 0  # an uncalled bet, as the log states it
    collected: float = 0
    hole: Cards = ()
    showed: bool = False
    cashed_out: bool = False
    position: int = 0


class HandAssembler:
    """Takes what a log says as it comes. The results are its own sums, for the rules to check."""

    def __init__(self, number: int, origin: Origin, stakes: TableStakes) -> None:
        self.number, self.origin, self.stakes = number, origin, stakes
        self.players: dict[str, LoggedPlayer] = {}
        self.button: int | None = None  # its seat
        self.rake: float = 0
        self.bonus: float = 0
        self._actions: list[tuple[int, LoggedPlayer, str, int]] = []
        self._boards: list[Cards] = [()]
        self._street = 0
        self._first_blind: LoggedPlayer | None = None
        self._last_blind: LoggedPlayer | None = None  # the action starts after them

    def seat(self, seat: int, name: str, stack: int) -> LoggedPlayer:
        if name in self.players:
            raise BadInput(f"{quoted(name)} is seated twice")
        if len(self.players) == MAX_SEATS:
            raise BadInput(f"the table has over {MAX_SEATS} seats")
        player = self.players[name] = LoggedPlayer(name, seat, stack)
        return player

    def post(self, player: LoggedPlayer, kind: Post, chips: int) -> None:
        player.dealt_in = True
        if kind == "big blind" and self._last_blind and chips >= 2 * self.stakes.big_blind:
            kind = "straddle"  # as some sites put it
        elif (
            kind == "big blind" and not self._last_blind and 0 < chips < player.stack - player.ante
        ):
            self.stakes = self.stakes._replace(big_blind=chips)  # a heading may name the next level
        if kind == "ante":
            player.ante += chips
        elif kind == "dead" or (kind == "small blind" and self._first_blind):
            player.dead_blind += chips  # making up for a missed one
        else:
            # A short big blind does not lower the price of a call.
            player.blind = self.stakes.big_blind if kind in ("big blind", "live") else chips
            player.bet = min(chips, player.blind)
            player.dead_blind += chips - player.bet
            if kind != "live":
                self._first_blind = self._first_blind or player
            if kind == "straddle" or (kind == "big blind" and self._last_blind is None):
                self._last_blind = player

    def act(self, player: LoggedPlayer, kind: str, total: int) -> None:
        """`kind` is an Action's, and `total` all that the player then has bet on this street."""
        player.dealt_in, player.bet = True, total
        self._actions.append((self._street, player, kind, total))

    def deal(self, street: int, cards: Cards, run: int = 0) -> None:
        """`cards` end with the street's own. A later run starts from the first one's board."""
        if run >= len(self._boards):
            self._boards.append(self._boards[0])
        run, new = min(run, len(self._boards) - 1), cards[-3 if street == 1 else -1 :]
        self._boards[run] = self._boards[run][: _BOARD_BEFORE[street]] + new
        if street > self._street:
            self._street = street
            for player in self.players.values():
                player.wagered, player.bet = player.wagered + player.bet, 0

    def record(self, game: Game | None = None) -> HandRecord:
        """`game` is for a log that states its rules in full."""
        players = self._by_position(trust_button=game is not None)
        names = tuple([player.name for player in players])
        game = game or self._game(players)
        if game.players != len(players) or not game.is_holdem:
            raise BadInput("the hand's own settings do not fit its players")
        actions = [(street, who.position, kind, to) for street, who, kind, to in self._actions]
        betting, irregularity = play_actions(game, actions, names)
        shown = betting.unfolded if betting.showdown else ()
        board, *other_boards = [it[: game.board_size[betting.round]] for it in self._boards]
        origin, stacks = self.origin, tuple([player.stack for player in players])
        hand = HandRecord(
            self.number,
            names,
            betting,
            tuple([player.hole for player in players]),
            board,
            self._results(players),
            mucked=tuple([at for at in shown if not (players[at].showed or players[at].collected)]),
            other_boards=tuple(other_boards),
            rake=self.rake,
            origin=origin if stacks == game.stacks else origin._replace(stacks=stacks),
            cashed_out=tuple([at for at, player in enumerate(players) if player.cashed_out]),
            bonus=self.bonus,
            irregularity=irregularity,
        )
        check_hand(hand)
        return check_payout(hand)

    def _by_position(self, trust_button: bool) -> list[LoggedPlayer]:
        players = [player for player in self.players.values() if player.dealt_in]
        if len(players) < 2:
            raise BadInput("the hand has fewer than two players")
        # Heads-up, sites disagree on who has the button. It is whoever is last after the flop.
        after_flop = (who for street, who, _, _ in self._actions if street)
        first = (
            next(after_flop, self._last_blind) if len(players) == 2 and not trust_button else None
        )
        if self.button is None:
            first = first or self._first_blind or next(after_flop, None)
        start = first.seat if first else (self.button or 0) + 1
        players.sort(key=lambda player: (player.seat < start, player.seat))
        for position, player in enumerate(players):
            player.position = position
        return players

    def _game(self, players: list[LoggedPlayer]) -> Game:
        big_blind, bets, cap = self.stakes
        last_blind = self._last_blind or self._silent_big_blind(players)
        blinds = tuple([player.blind for player in players])
        ante = max([player.ante for player in players])
        return Game(
            tuple([min(player.stack, cap or player.stack) for player in players]),
            blinds,
            ((last_blind.position + 1) % len(players) if last_blind else 0, 0, 0, 0),
            tuple([(ante if it.ante >= it.stack else it.ante) + it.dead_blind for it in players]),
            raise_sizes=bets,
            max_raises=LIMIT_CAPS if bets else (),
            rules="casino",
            min_bet=0 if max(blinds) == big_blind else big_blind,
        )

    def _silent_big_blind(self, players: list[LoggedPlayer]) -> LoggedPlayer | None:
        """One who is all-in for the ante posts no blind, and the others must still call it."""
        small, count = self._first_blind, len(players)
        if not small and self._street and all(street for street, *_ in self._actions):
            return None  # a bomb pot
        # With no small blind either, it is the usual seat, or the first if that blind is dead.
        for at in [(small.position + 1) % count] if small else [big_blind_position(count), 0]:
            if players[at].ante >= players[at].stack:
                players[at].blind = self.stakes.big_blind
                return players[at]
        return small

    def _results(self, players: list[LoggedPlayer]) -> tuple[float, ...]:
        """An uncalled bet goes back, whether the log says so or counts it among the winnings."""
        wagers = [player.wagered + player.bet for player in players]
        matched, most = sorted(wagers)[-2:]
        results = [
            player.collected - player.ante - player.dead_blind - min(wager, matched)
            for player, wager in zip(players, wagers, strict=True)
        ]
        top = wagers.index(most)
        if (excess := sum(results) + self.rake - self.bonus) == most - matched - players[
            top
        ].returned:
            results[top] -= excess
        return tuple(results)


def play_actions(
    game: Game, actions: Sequence[LoggedAction], names: Sequence[str]
) -> tuple[Betting, str]:
    """Play a whole hand. House rules vary: if it needs looser ones, the text says why."""
    try:
        return _play(game, actions, names), ""
    except IllegalAction as refusal:
        try:
            betting = _play(replace(game, rules="acpc", max_raises=()), actions, names)
        except BadInput:
            raise refusal from None
        return betting, "" if isinstance(refusal, _UncallableRaise) else str(refusal)


class _UncallableRaise(IllegalAction):
    """Every site allows a raise that nobody has the chips to call, and gives it back."""


def _play(game: Game, actions: Sequence[LoggedAction], names: Sequence[str]) -> Betting:
    betting = Betting(game)
    if not any(game.blinds) and (not actions or actions[0][0]):  # a bomb pot starts on the flop
        while not betting.round and not betting.finished:
            betting = betting.after(CALL)
    for street, position, kind, to in actions:
        if position != betting.actor or street != betting.round:
            if kind == "f" and (betting.finished or not betting.behind(position)):
                continue  # a muck: sites fold an absent player even when all-in
            instead = _instead(betting, street, names)
            raise BadInput(f"{quoted(names[position])} acts {instead}")
        action = FOLD if kind == "f" else CALL if kind == "c" else raise_to(betting.round_base + to)
        try:
            betting = betting.after(action)
        except IllegalAction as error:
            others = [game.all_in[at] for at in betting.unfolded if at != position]
            fault = (
                _UncallableRaise if kind == "r" and max(others) <= betting.top else IllegalAction
            )
            raise fault(f"{quoted(names[position])} breaks the rules: {error}") from None
    if not betting.finished and nothing_to_decide(betting):
        betting = betting.after(CALL)
    if not betting.finished:
        raise BadInput(f"the hand stops with {quoted(names[betting.actor])} still to act")
    return betting


def _instead(betting: Betting, street: int, names: Sequence[str]) -> str:
    if betting.finished:
        return "after the hand is over"
    if street != betting.round:
        return "on the wrong street"
    return f"when it is the turn of {quoted(names[betting.actor])}"


def nothing_to_decide(betting: Betting) -> bool:
    """Whether the player to act covers everyone else, who is all-in. Casinos do not ask them."""
    actor, put = betting.actor, betting.put
    others = [at for at in betting.unfolded if at != actor]
    return all(not betting.behind(at) and put[at] <= put[actor] for at in others)
