"""Which blueprint fits a game, and the ones that ship."""

import math
from functools import cache, lru_cache

from regretless.games.rules.game import Game
from regretless.games.rules.presets import HUNL, NAMED_GAMES, SIX_MAX
from regretless.games.support.errors import BadInput
from regretless.policies.artefact import SHIPPED
from regretless.policies.blueprint.model import Blueprint

DEPTHS = (15, 40, 100, 200)  # big blinds
PUSH_FOLD_DEPTHS = (2, 3, 4, 5, 6, 8, 10)
PUSH_FOLD_BELOW = 11  # unless antes make a limp too cheap to refuse
FULL_TABLE_DEPTHS = (3, 5, 8, 12, 20, 40, 100)
FULL_TABLE_FLOPS_FROM = 20  # shorter ones hardly see a flop
FIXED_GAMES = ("limit", "leduc", "kuhn")


@lru_cache(maxsize=256)
def _structure(game: Game) -> tuple[object, ...]:
    """What must match for a blueprint to apply: all but the stacks, the scale and the antes."""
    if game.players > 2 and game.is_holdem and not game.limit:
        return ("full table",)  # whatever the seats and blinds
    opener, unit = game.first_player[0], max(*game.blinds, 1)
    return (
        (game.players, game.suits, game.ranks, game.hole_cards, game.board_cards),
        tuple(position == opener for position in game.first_player),
        (game.blinds[opener] == unit, min(game.blinds) == unit),
        tuple(size / unit for size in game.raise_sizes),
        game.max_raises if game.limit else (),
    )


def same_structure(one: Game, other: Game) -> bool:
    return _structure(one) == _structure(other)


def require_structure(game: Game, made_for: Game, source: str) -> None:
    if not same_structure(game, made_for):
        alike = made_for.describe() == game.describe()
        detail = " with other blinds, bets or order of play" if alike else ""
        raise BadInput(f"{source} is for {made_for.describe()}, not {game.describe()}{detail}")


@lru_cache(maxsize=256)
def shipped_name(game: Game, push_fold: bool = True, stack: int | None = None) -> str | None:
    """The shipped blueprint for this game's structure and effective `stack`, if there is one.

    Without `push_fold`, it is one that also knows the later streets.
    """
    stack = sorted(game.all_in)[-2] if stack is None else stack
    # Antes make the pot worth more, just as shorter stacks do.
    depth = max(stack / (max(game.blinds) + sum(game.antes) / 1.5), 1)
    depths: tuple[int, ...]
    if same_structure(game, SIX_MAX):
        family, depths = "6max", FULL_TABLE_DEPTHS
        depth = depth if push_fold else max(depth, FULL_TABLE_FLOPS_FROM)
    elif same_structure(game, HUNL):
        short = push_fold and depth < PUSH_FOLD_BELOW and sum(game.antes) <= game.big_blind
        family, depths = ("push-fold", PUSH_FOLD_DEPTHS) if short else ("hunl", DEPTHS)
    else:
        return next((name for name in FIXED_GAMES if same_structure(game, NAMED_GAMES[name])), None)
    return f"{family}-{min(depths, key=lambda at: abs(math.log(at / depth)))}"


@cache
def shipped_blueprint(name: str) -> Blueprint:
    return Blueprint.load(SHIPPED / f"{name}.npz")
