"""The games that have names."""

from collections.abc import Sequence

from regretless.games.rules.game import UNLIMITED_STACK, Game, Rules


def holdem(
    stacks: Sequence[int], small_blind: int, big_blind: int, ante: int = 0, rules: Rules = "casino"
) -> Game:
    """No-limit hold'em with the usual blinds and order of play. `stacks` are by position."""
    players = len(stacks)
    if players == 2:  # the button posts the small blind
        blinds, opener = (big_blind, small_blind), 1
        return Game(tuple(stacks), blinds, (opener, 0, 0, 0), (ante,) * 2, rules=rules)
    posts = (small_blind, big_blind) + (0,) * (players - 2)
    return Game(tuple(stacks), posts, (2, 0, 0, 0), (ante,) * players, rules=rules)


_DEEP = (UNLIMITED_STACK, UNLIMITED_STACK)

HUNL = holdem([20_000] * 2, 50, 100, rules="acpc")
SIX_MAX = holdem([10_000] * 6, 50, 100, rules="acpc")
LIMIT = Game(_DEEP, (10, 5), (1, 0, 0, 0), raise_sizes=(10, 10, 20, 20), max_raises=(3, 4, 4, 4))
KUHN = Game(
    _DEEP,
    blinds=(1, 1),
    first_player=(0,),
    board_cards=(0,),
    raise_sizes=(1,),
    max_raises=(1,),
    suits=1,
    ranks=3,
    hole_cards=1,
)
LEDUC = Game(
    _DEEP,
    blinds=(1, 1),
    first_player=(0, 0),
    board_cards=(0, 1),
    raise_sizes=(2, 4),
    max_raises=(2, 2),
    suits=2,
    ranks=3,
    hole_cards=1,
)

NAMED_GAMES = {"hunl": HUNL, "limit": LIMIT, "6max": SIX_MAX, "kuhn": KUHN, "leduc": LEDUC}
