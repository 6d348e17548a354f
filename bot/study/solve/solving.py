"""From a user's description of a spot to its solution."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Unpack

import numpy as np
import psutil

from regretless.bot.study.questions import Table, game_of, read_betting, read_board
from regretless.bot.study.solve.locks import Locks, following, parse_lock, stored_player
from regretless.bot.study.solve.sizes import BETS, RAISES, SizeMenu, parse_sizes, turns
from regretless.bot.study.solve.solved import SolvedSpot
from regretless.bot.study.solve.start import PLAYERS, Start
from regretless.games.cards import Cards
from regretless.games.notation.ranges import parse_range
from regretless.games.policy import Context
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import check_cards
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.games.view import View
from regretless.policies.search.budget import solve_within
from regretless.policies.search.policy import SearchPolicy
from regretless.policies.search.solver import solving as solver
from regretless.policies.search.solver.solving import Progress, Solution, Subgame
from regretless.policies.solving.ranges import track_range

TARGET = 0.5  # percent of the pot
_SETTLED = 0.0005  # of the pot: a solve with time left stops here
_USUAL_DEPTH = 100
_OF_FREE_MEMORY = 0.8
MOST_DECISIONS = 20_000
_THINK_WITHOUT_ROOM = 10.0  # seconds, where the exact solver does not fit in memory
_THINK_ON_EARLIER_STREETS = 2.0
_TRACE = 0.02  # of the commonest holding's weight: what is rarer in an implied range is noise


def solve(
    spot: View | None = None,
    *,
    board: str = "",
    oop: str | Floats | None = None,
    ip: str | Floats | None = None,
    pot: float | None = None,
    behind: float | None = None,
    line: str = "",
    actions: str = "",
    bets: str | Sequence[float] = BETS,
    raises: str | Sequence[float] = RAISES,
    after: str = "",
    locks: Sequence[str] = (),
    follow: str = "",
    profiles: str | Path | None = None,
    think: float | None = None,
    target: float | None = None,
    jobs: int | None = None,
    report: Callable[[Progress], None] = lambda _: None,
    **table: Unpack[Table],
) -> SolvedSpot:
    """Solve a spot, given as a View or by the options of `regretless solve`."""
    if spot is not None and not isinstance(spot, View):
        raise BadInput("give the spot as a View, or else by board=, oop=, ip= and so on")
    cards, budget = spot.board if spot else read_board(board), _Budget(think, target, jobs, report)
    game = game_of(line, **table)
    if not 3 <= len(cards) <= 5:
        raise BadInput(f"--board needs 3 to 5 cards, not {len(cards)}")
    if spot or line or actions:
        if pot is not None or behind is not None:
            raise BadInput("the betting settles the pot and stacks: leave out --pot and --behind")
        asked = spot.betting if spot else read_betting(game, actions, line, has_board=True)
        start = Start.of_hand(asked)
    elif pot is None or behind is None or oop is None or ip is None:
        raise BadInput("give --oop, --ip, --pot and --behind, or a --line that implies them")
    else:
        flop = Start.of_pot(3, pot, behind)
        later_cards = flop.play(flop.root, after, "--after").round - flop.root.round
        depth = _USUAL_DEPTH if follow else math.inf  # a profile minds the pot in big blinds
        start = Start.of_pot(max(len(cards) - later_cards, 3), pot, behind, depth)
        asked = start.root
    root, asked = start.root, start.play(asked, after, "--after")
    check_cards(root.game, cards)
    if len(cards) != (wanted := root.game.board_size[asked.round]):
        raise BadInput(f"after these actions the board has {wanted} cards, not {len(cards)}")

    menu = SizeMenu(root.round, parse_sizes(bets, "--bets"), parse_sizes(raises, "--raises"))
    held = _locks(start, cards, menu, asked, [locks] if isinstance(locks, str) else locks)
    if any(islice(turns(root, menu, root.game.rounds), MOST_DECISIONS, None)):
        raise BadInput(f"these sizes give over {MOST_DECISIONS:,} decisions: allow fewer")
    first_cards = cards[: root.game.board_size[root.round]]
    if follow:
        held = _followed(start, first_cards, menu, follow, profiles) | held
    ranges = _range(oop, start, first_cards, 0), _range(ip, start, first_cards, 1)
    subgame = Subgame(root, first_cards, ranges, menu, held)
    streets = 1 + asked.round - root.round
    while not (solution := budget.solve(subgame, streets)).exact and subgame.board != cards:
        subgame = _next_street(subgame, solution, asked, cards)
    solved = SolvedSpot(start, subgame, solution, asked, cards)
    if not solved.reached:
        raise BadInput("with these ranges and locks, play never comes to this decision")
    return solved


def _locks(
    start: Start, cards: Cards, menu: SizeMenu, asked: Betting, texts: Sequence[str]
) -> Locks:
    """Also puts every action that the user named on the menu."""
    locks, sizes = [parse_lock(start, text) for text in texts], start.root.game.board_size
    for betting in (asked, *(lock.betting for lock in locks)):
        if sizes[betting.round] > len(cards):
            raise BadInput("a --lock lies on a street beyond --board and --after")
        for before, action in start.steps_to(betting):
            menu.offer(before, action)
    for lock in locks:
        for action in lock.chances:
            menu.offer(lock.betting, action)
    return {
        (lock.betting, cards[: sizes[lock.betting.round]]): lock.table(menu(lock.betting))
        for lock in locks
    }


def _followed(
    start: Start, board: Cards, menu: SizeMenu, follow: str, profiles: str | Path | None
) -> Locks:
    seat, _, name = follow.partition("=")
    position = start.reader.seats.get(seat.strip().upper())
    if position is None or position not in start.root.unfolded or not name:
        raise BadInput(f"--follow takes a seat and a name, as in ip=Alice, not {quoted(follow)}")
    player = stored_player(name, start.root.game, Path(profiles) if profiles else None)
    return following(player, position, start.root, board, menu)


def _range(given: str | Floats | None, start: Start, board: Cards, player: int) -> Floats:
    """The user's, or else that with which sound play comes here."""
    if given is not None:
        try:
            return parse_range(given) if isinstance(given, str) else np.asarray(given, dtype=float)
        except BadInput as error:
            raise BadInput(f"--{PLAYERS[player]}: {error}") from None
    position, sound = start.root.unfolded[player], SearchPolicy()
    sound.prepare(start.root.game)
    view = View(start.root, position, (), board)
    context = Context.seeded(0, _THINK_ON_EARLIER_STREETS)
    weights = track_range(sound, view, position, context)
    return np.asarray(weights * (weights >= _TRACE * weights.max()))


@dataclass(frozen=True)
class _Budget:
    think: float | None
    target: float | None
    jobs: int | None
    report: Callable[[Progress], None]

    def __post_init__(self) -> None:
        if self.think is not None and self.target is not None:
            raise BadInput("give --think or --target, not both")
        if not all(0 < it < math.inf for it in (self.think, self.target) if it is not None):
            raise BadInput("--think and --target must be above 0")

    def solve(self, subgame: Subgame, streets: int) -> Solution:
        """Only the exact solver keeps to a target, or to locks beyond the first street."""
        room = _OF_FREE_MEMORY * psutil.virtual_memory().available
        only_exact = self.target or any(it.round > subgame.root.round for it, _ in subgame.locks)
        if only_exact or not self.think:
            if (needed := solver.memory_needed(subgame, self.jobs)) <= room:
                return self._exactly(subgame)
            if only_exact:
                raise BadInput(
                    f"the exact solver needs {needed / 1e9:,.1f} GB here, and {room / 1e9:,.1f} "
                    "are free: allow fewer sizes, or start at a later street"
                )
        seconds = (self.think or _THINK_WITHOUT_ROOM) / streets
        return solve_within(
            subgame, seconds, room, target=_SETTLED, threads=self.jobs, report=self.report
        )

    def _exactly(self, subgame: Subgame) -> Solution:
        target = _SETTLED if self.think else (self.target or TARGET) / 100
        deadline = time.monotonic() + (self.think or math.inf)
        return solver.solve(
            subgame, target, deadline=deadline, threads=self.jobs, report=self.report
        )


def _next_street(subgame: Subgame, solution: Solution, asked: Betting, cards: Cards) -> Subgame:
    """With the ranges that leave the solved street on the way to `asked`."""
    last, action = [step for step in asked.steps() if step[0].round == subgame.root.round][-1]
    node, root = solution.at(last, subgame.board), last.after(action)
    first, second = (
        weights * node.strategy.chance_of(action) if position == last.actor else weights
        for position, weights in zip(root.unfolded, node.ranges, strict=True)
    )
    return Subgame(root, cards[: len(subgame.board) + 1], (first, second), subgame.menu)
