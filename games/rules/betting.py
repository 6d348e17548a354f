"""The rules of betting. They never look at a card."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.game import Game
from regretless.games.support.errors import IllegalAction

_ACPC_ACTIONS_PER_ROUND = 64


@dataclass(slots=True, init=False, repr=False, eq=False)
class Betting:
    """The public state of a hand. It never changes: `after` returns the next state.

    >>> from regretless.games.rules.presets import HUNL
    >>> flop = Betting(HUNL).after(raise_to(300)).after(CALL)
    >>> flop.round, flop.actor, flop.pot, flop.min_raise
    (1, 0, 600, 400)
    """

    game: Game
    previous: "Betting | None"
    last: Action  # what led here from `previous`
    round: int  # from 0; a showdown is always in the last
    actor: int  # the position to act, or -1 once the hand is over
    put: tuple[int, ...]  # each position's total for the hand, without antes
    top: int  # the total that a call must match
    round_base: int  # `top` when this round began, 0 in the first: a street's amounts start here
    unfolded: tuple[int, ...]
    raises: int  # in this round
    min_raise: int  # the least and greatest totals to raise to, both 0 if raising is not allowed
    max_raise: int
    _floor: int  # the least total of a full raise
    _increment: int  # the largest raise of this round
    _turns: int  # taken in this round
    _live: int  # these three are sets of positions, as bits: neither folded nor all-in,
    _waiting: int  # yet to answer the latest bet,
    _acted: int  # and heard from in this round

    def __init__(self, game: Game) -> None:
        """The start of a hand, with blinds and antes posted."""
        self.game, self.previous, self.last, self.round = game, None, CALL, 0
        self.put = put = tuple(map(min, game.blinds, game.all_in))
        self.unfolded = tuple(range(game.players))
        self._live = live = sum([1 << at for at in self.unfolded if put[at] < game.all_in[at]])
        contested = live.bit_count() > 1
        # A big blind that is short does not make it cheaper for the others to play each other.
        self.top = max(game.blinds if contested else put)
        self._open_round()
        self.round_base = 0
        if contested or (live and (game.rules == "acpc" or put[live.bit_length() - 1] < self.top)):
            self._pass_turn(game.first_player[0])
        else:
            self._finish(game.rounds - 1)

    @classmethod
    def of(cls, game: Game, actions: Iterable[Action]) -> "Betting":
        betting = cls(game)
        for action in actions:
            betting = betting.after(action)
        return betting

    @property
    def finished(self) -> bool:
        return self.actor < 0

    @property
    def showdown(self) -> bool:
        return self.actor < 0 and len(self.unfolded) > 1

    @property
    def pot(self) -> int:
        """Everything in the middle, this round's bets and the antes included."""
        return sum(self.put) + sum(self.game.stacks) - sum(self.game.all_in)

    @property
    def to_call(self) -> int:
        """The chips that a call would add for the player to act."""
        actor = self.actor
        return 0 if actor < 0 else min(self.top, self.game.all_in[actor]) - self.put[actor]

    def behind(self, position: int) -> int:
        return self.game.all_in[position] - self.put[position]

    def refusal(self, action: Action) -> str | None:
        """Why `action` is not allowed now, or None if it is."""
        kind = action.kind
        if self.actor < 0:
            return "the hand is over"
        if kind == "c":
            return None
        if kind == "f":
            owes = self.put[self.actor] < self.top
            # Once the others are all-in, a fold for nothing would give up chips that none matched.
            free = self.game.rules == "casino" and self._live != 1 << self.actor
            return None if owes or free else "there is no bet to fold to"
        if kind != "r":
            return f"{kind!r} is not an action"
        if not self.max_raise:
            return "no raise is allowed here"
        if not self.min_raise <= action.to <= self.max_raise:
            return f"a raise must be to {self.min_raise} up to {self.max_raise}, not {action.to}"
        return f"a raise must be in whole chips, not {action.to}" if action.to % 1 else None

    def allows(self, action: Action) -> bool:
        return self.refusal(action) is None

    def nearest_raise(self, total: float) -> Action:
        """The legal raise closest to `total`, or a call where raising is not allowed."""
        if not self.max_raise:
            return CALL
        return raise_to(min(max(round(total), self.min_raise), self.max_raise))

    def pot_raise(self, fraction: float) -> Action:
        """The legal raise closest to this share of the pot, counted after calling."""
        return self.nearest_raise(self.top + fraction * (self.pot + self.to_call))

    def check_or_fold(self) -> Action:
        return FOLD if self.to_call else CALL

    def after(self, action: Action) -> "Betting":
        if problem := self.refusal(action):
            raise IllegalAction(problem)
        actor, kind = self.actor, action.kind
        bit = 1 << actor
        new = object.__new__(Betting)
        new.game, new.previous, new.last = self.game, self, action
        new.round, new.round_base, new.raises = self.round, self.round_base, self.raises
        new.put, new.top, new.unfolded = self.put, self.top, self.unfolded
        new._floor, new._increment, new._live = self._floor, self._increment, self._live
        new._turns, new._acted, new._waiting = self._turns + 1, self._acted | bit, self._waiting
        if kind == "f":
            new.unfolded = tuple([at for at in self.unfolded if at != actor])
            new._live &= ~bit
        elif kind == "c":
            new._pay(actor, self.top)
        else:
            if type(action.to) is not int:  # such as 300.0, which no log or wire takes
                new.last = action = raise_to(int(action.to))
            new._raise(actor, action.to)
        new._waiting &= ~bit
        new._move_on(actor)
        return new

    def steps(self) -> list[tuple["Betting", Action]]:
        """Each action so far, in order, with the state in which it was taken."""
        steps, state = [], self
        while (before := state.previous) is not None:
            steps.append((before, state.last))
            state = before
        steps.reverse()
        return steps

    def actions(self) -> list[Action]:
        actions, state = [], self
        while (before := state.previous) is not None:
            actions.append(state.last)
            state = before
        return actions[::-1]

    def situation(self) -> tuple[object, ...]:
        """All that decides how the hand can go on. Different lines may lead to the same."""
        chips = (self.put, self.top, self.round_base, self._floor, self._increment)
        turns = (self.round, self.actor, self.raises, self._turns, self._waiting, self._acted)
        return chips, turns, self.unfolded

    def _pay(self, position: int, total: int) -> None:
        if total >= (all_in := self.game.all_in[position]):
            total = all_in
            self._live &= ~(1 << position)
        put = list(self.put)
        put[position] = total
        self.put = tuple(put)

    def _raise(self, position: int, total: int) -> None:
        self._pay(position, total)
        increment = total - self.top
        if increment > self._increment:
            self._increment = increment
        if self.game.rules == "acpc":
            self._floor = max(self._floor, total + increment)
        else:
            self._floor = total + max(self._increment, self.game.big_blind)
        self.top, self._waiting = total, self._live
        self.raises += 1

    def _move_on(self, actor: int) -> None:
        game = self.game
        if len(self.unfolded) == 1:
            self._finish(self.round)
        elif self._waiting:
            if game.rules == "casino" and self._live.bit_count() == 1:
                self.top = max([self.put[at] for at in self.unfolded])  # less, after a short blind
            self._pass_turn(actor + 1)
        elif self._live.bit_count() > 1 and self.round + 1 < game.rounds:
            self.round += 1
            self._open_round()
            self._pass_turn(game.first_player[self.round])
        else:
            self._finish(game.rounds - 1)

    def _open_round(self) -> None:
        self.round_base, self._floor = self.top, self.top + self.game.big_blind
        self.raises = self._increment = self._turns = self._acted = 0
        self._waiting = self._live

    def _finish(self, last_round: int) -> None:
        self.round, self.actor, self.min_raise, self.max_raise = last_round, -1, 0, 0

    def _pass_turn(self, start: int) -> None:
        candidates = self._waiting >> start << start or self._waiting
        self.actor = actor = (candidates & -candidates).bit_length() - 1
        game = self.game
        all_in = game.all_in[actor]
        if all_in <= self.top or not self._raising_is_open():
            self.min_raise = self.max_raise = 0
        elif game.raise_sizes:
            self.min_raise = self.max_raise = min(self.top + game.raise_sizes[self.round], all_in)
        else:
            self.min_raise, self.max_raise = min(self._floor, all_in), all_in

    def _raising_is_open(self) -> bool:
        game, actor = self.game, self.actor
        if self.raises >= game.max_raises[self.round] or self._live == 1 << actor:
            return False
        if game.rules == "acpc":
            return self._turns + game.players <= _ACPC_ACTIONS_PER_ROUND
        if self._acted >> actor & 1 and self.top - self.put[actor] < self._increment:
            return False  # an all-in for less than the last raise does not reopen the betting
        for at in self.unfolded:  # noqa: SIM110 (a generator costs a tenth of the action)
            if game.all_in[at] > self.top and at != actor:
                return True
        return False

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Betting):
            return False
        ours, theirs = self, other
        while ours.previous and theirs.previous and ours.last == theirs.last:
            ours, theirs = ours.previous, theirs.previous
        same_start = ours.previous is theirs.previous is None
        return same_start and (self.game is other.game or self.game == other.game)

    def __hash__(self) -> int:
        return hash((self.round, self.actor, self.put, self.max_raise))

    def __reduce__(self) -> tuple[Any, ...]:
        return Betting.of, (self.game, self.actions())

    def __repr__(self) -> str:
        return f"<Betting {' '.join(map(str, self.actions()))}>"
