"""`regretless.match`, and the plan that it shares with the command of that name."""

from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from regretless.bot.arena.comparison import Comparison, ComparisonResult, run_comparison
from regretless.bot.arena.entrants import Player, check_table_size, entrant_of
from regretless.bot.arena.match import Progress, run_match
from regretless.bot.arena.plan import Match
from regretless.bot.arena.results import MatchResult
from regretless.bot.arena.workers import Workers
from regretless.games.notation.gamefile import load_game
from regretless.games.rules.game import Game
from regretless.games.rules.presets import holdem
from regretless.games.support.errors import BadInput
from regretless.games.support.seeds import fresh_seed
from regretless.replays.hand_log import open_log


def match(
    *policies: Player,
    game: str | Game | None = None,
    hands: int = 6000,
    seed: int | None = None,
    against: Player | Sequence[Player] = (),
    think: float | None = None,
    match_hands: int | None = None,
    aivat: bool = True,
    jobs: int = 1,
    log: str | Path | None = None,
) -> MatchResult | ComparisonResult:
    """Play the policies against each other, or each of them in turn `against` one field.

    A policy is what the command line takes, a Policy class, or an instance, of which copies play.

    >>> winner, loser = match("raise", "fold", hands=20, seed=1).results
    >>> winner.name, winner.mbb_per_hand, winner.ci95
    ('raise', 750.0, 0.0)
    """
    seed = fresh_seed() if seed is None else seed
    alone = isinstance(against, str) or not isinstance(against, Sequence)
    field: Any = [against] if alone else against
    settings: dict[str, Any] = {"think": think, "match_hands": match_hands, "aivat": aivat}
    plan = plan_match(policies, field, game, None, hands=hands, seed=seed, **settings)
    return play(plan, Workers(jobs), None if log is None else Path(log))


def plan_match(
    policies: Sequence[Player],
    field: Sequence[Player],
    game: str | Game | None,
    stack: float | None,
    **settings: Any,
) -> Match | Comparison:
    """A field that is too small for the game is repeated around the table."""
    entrants = [*map(entrant_of, policies)]
    seats = 1 + len(field) if field else len(entrants)
    check_table_size(seats)
    rules = game if isinstance(game, Game) else game_for(game, stack, seats)
    if not field:
        return Match(rules, entrants, **settings)
    if not entrants:
        raise BadInput("give at least one policy to play against the field")
    if seats > rules.players:
        raise BadInput(f"{rules.describe()} has no room for a field of {len(field)}")
    table = [entrants[0], *map(entrant_of, islice(cycle(field), rules.players - 1))]
    return Comparison(Match(rules, table, **settings), entrants[1:])


def play(
    plan: Match | Comparison, workers: Workers, log: Path | None, progress: Progress | None = None
) -> MatchResult | ComparisonResult:
    with open_log(log) as sink:
        if isinstance(plan, Comparison):
            return run_comparison(plan, workers, sink, progress)
        return run_match(plan, workers, sink, progress)


def game_for(name: str | None, stack: float | None, seats: int) -> Game:
    """The named game, or else no-limit hold'em with this many seats."""
    if name is not None or seats == 2:
        return load_game(name or "hunl", stack)
    depth = load_game("6max", stack).stacks[0]
    return holdem([depth] * seats, 50, 100, rules="acpc")
