"""The Game of each hand, as players come and go, stacks drift and blinds rise."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from regretless.bot.hosting.settings import Stacks, TableSettings
from regretless.games.rules.game import Game
from regretless.games.rules.presets import holdem


@lru_cache(maxsize=64)
def with_players(game: Game, players: int) -> Game:
    """The same game and stakes for another number of players."""
    if players == game.players:
        return game
    stacks, ante = (max(game.stacks),) * players, min(game.antes)
    if min(game.blinds) == max(game.blinds):  # everyone posts alike, as in Kuhn and Leduc
        blinds, first = game.blinds[:1] * players, (0,) * game.rounds
    else:
        *_, small, big = sorted(game.blinds)
        usual = holdem(stacks, small, big)
        blinds, first = usual.blinds, usual.first_player[: game.rounds]
    return replace(game, stacks=stacks, blinds=blinds, first_player=first, antes=(ante,) * players)


def blind_multiple(level: int) -> int:
    """How many times the first blinds each level is.

    >>> [blind_multiple(level) for level in range(8)]
    [1, 2, 3, 4, 6, 8, 12, 16]
    """
    doublings, between = divmod(level + 1, 2)
    return 1 << doublings if not between else 3 << doublings >> 1


def game_for_hand(settings: TableSettings, number: int, stacks: Sequence[int]) -> Game:
    """`stacks` are by position. At a table that resets them, only their number matters."""
    game = with_players(settings.game, len(stacks))
    if settings.blinds_up:
        game = _at_level(game, number // settings.blinds_up)
    if settings.stacks is Stacks.RESET:
        return game
    return replace(game, stacks=tuple(stacks), rules="casino")  # ACPC rules would split a chip


def _at_level(game: Game, level: int) -> Game:
    """Blinds stop rising once the big blind is a whole starting stack."""
    most = max(max(game.stacks) // game.big_blind, 1)
    multiple = min(blind_multiple(min(level, 2 * most.bit_length())), most)

    def scaled(amounts: tuple[int, ...]) -> tuple[int, ...]:
        return tuple([multiple * amount for amount in amounts])

    return replace(
        game,
        blinds=scaled(game.blinds),
        antes=scaled(game.antes),
        raise_sizes=scaled(game.raise_sizes),
        min_bet=multiple * game.min_bet,
    )
