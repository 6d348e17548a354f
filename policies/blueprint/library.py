"""Which blueprint fits a game, and the ones that ship."""

import math
from functools import cache, lru_cache

from regretless.games.rules.game import Game
from regretless.games.rules.presets import HUNL, NAMED_GAMES
from regretless.games.support.errors import BadInput
from regretless.policies.artefact import SHIPPED
from regretless.policies.blueprint.model import Blueprint

DEPTHS = (15, 40, 100, 200)  # big blinds
PUSH_FOLD_DEPTHS = (2, 3, 4, 5, 6, 8, 10)
PUSH_FOLD_BELOW = 11
FIXED_GAMES = ("limit", "leduc", "kuhn")


@lru_cache(maxsize=256)
def _structure(game: Game) -> tuple[object, ...]:
    """What must match for a blueprint to apply: all but the stacks, the scale and the antes."""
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


def shipped_name(game: Game, push_fold: bool = True) -> str | None:
    """The shipped blueprint for this game's structure and effective stack, if there is one."""
    if not same_structure(game, HUNL):
        return next((name for name in FIXED_GAMES if same_structure(game, NAMED_GAMES[name])), None)
    # Antes make the pot worth more, just as shorter stacks do.
    depth = max(min(game.all_in) / (game.big_blind + sum(game.antes) / 1.5), 1)
    short = push_fold and depth < PUSH_FOLD_BELOW
    nearest = min(PUSH_FOLD_DEPTHS if short else DEPTHS, key=lambda at: abs(math.log(at / depth)))
    return f"{'push-fold' if short else 'hunl'}-{nearest}"


@cache
def shipped_blueprint(name: str) -> Blueprint:
    return Blueprint.load(SHIPPED / f"{name}.npz")
