"""What players call seats and streets."""

from functools import cache

from regretless.games.rules.game import Game

STREETS = ("preflop", "flop", "turn", "river")
_LATE = ("LJ", "HJ", "CO")

# From first to act before the flop to last, at the fullest table.
POSITION_ORDER = ("UTG", "UTG+1", "UTG+2", "UTG+3", *_LATE, "BTN", "SB", "BB")


@cache
def position_names(players: int) -> tuple[str, ...]:
    """By position. Heads-up, the button posts the small blind.

    >>> position_names(2), position_names(6)
    (('BB', 'BTN'), ('SB', 'BB', 'UTG', 'HJ', 'CO', 'BTN'))
    """
    if players == 2:
        return ("BB", "BTN")
    between = players - 3
    late = min(max(between - 1, min(between, 1)), len(_LATE))
    return ("SB", "BB", *POSITION_ORDER[: between - late], *_LATE[len(_LATE) - late :], "BTN")


def street_name(game: Game, street: int) -> str:
    return STREETS[street] if game.is_holdem else f"round {street + 1}"


def big_blind_position(players: int) -> int:
    """Heads-up, the button posts the small blind."""
    return 0 if players == 2 else 1
