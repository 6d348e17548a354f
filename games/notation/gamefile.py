"""ACPC `.game` files.

The reference dealer skips what it does not understand, and so can deal a game that nobody meant.
Here indentation and commas are read as intended, and a misspelt setting is an error.
"""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from regretless.games.rules.game import MAX_SEATS, UNLIMITED_RAISES, UNLIMITED_STACK, Game
from regretless.games.rules.presets import NAMED_GAMES
from regretless.games.support.errors import BadInput
from regretless.games.support.files import read_lines
from regretless.games.support.text import quoted

MAX_LINES = 10_000
_KEYS = (
    *("numPlayers", "numRounds", "stack", "blind", "raiseSize", "firstPlayer", "maxRaises"),
    *("numSuits", "numRanks", "numHoleCards", "numBoardCards"),
)
_SPELLINGS = {key.lower(): key for key in _KEYS}
_SETTING = re.compile(r"([A-Za-z]+)\s*=?\s*(.*)")
_NUMBER = re.compile(r"[+-]?[0-9]{1,18}")


def load_game(name: str | Game, stack: float | None = None) -> Game:
    """A game by name or from a `.game` file, `stack` big blinds deep if that is given."""
    if isinstance(name, Game):
        game = name
    elif name in NAMED_GAMES:
        game = NAMED_GAMES[name]
    elif Path(name).exists():
        game = parse_game(read_lines(Path(name)), name)
    else:
        known = ", ".join(NAMED_GAMES)
        raise BadInput(f"unknown game {quoted(name, 200)}: give one of {known}, or a .game file")
    if stack is None:
        return game
    if not 1 <= stack <= 1e6:
        raise BadInput(f"the stack must be from 1 to 1,000,000 big blinds, not {stack:g}")
    return game.with_depth(stack)


def parse_game(lines: Iterable[str], source: str = "the game file") -> Game:
    limit, settings = True, dict[str, list[int]]()
    for number, line in enumerate(islice(lines, MAX_LINES + 1), 1):
        if number > MAX_LINES:
            raise BadInput(f"{source} is over {MAX_LINES:,} lines, so it is not a game file")
        text = line.partition("#")[0].strip()
        word = "".join(text.lower().split()).replace("-", "")
        if word == "endgamedef":
            break
        if word in ("limit", "nolimit"):
            limit = word == "limit"
        elif match := _SETTING.fullmatch(text):
            try:
                settings.update(_read_setting(match[1], match[2], assigned="=" in text))
            except BadInput as error:
                raise BadInput(f"{source}, line {number}: {error}") from error
    try:
        return _build(limit, settings)
    except BadInput as error:
        raise BadInput(f"{source}: {error}") from error


def _read_setting(name: str, values: str, assigned: bool) -> dict[str, list[int]]:
    key, words = _SPELLINGS.get(name.lower()), values.replace(",", " ").split()
    if key is None:
        if assigned:
            raise BadInput(f"unknown setting {quoted(name)}; the settings are {', '.join(_KEYS)}")
        return {}  # GAMEDEF, or a title
    for word in words:
        if not _NUMBER.fullmatch(word):
            raise BadInput(f"{key} takes whole numbers, not {quoted(word)}")
    return {key: [int(word) for word in words]}


def _build(limit: bool, settings: dict[str, list[int]]) -> Game:
    def values(key: str, count: int, default: int | None = None) -> tuple[int, ...]:
        given = settings.get(key, [])
        if default is not None and (not given or key != "stack"):
            given = given + [default] * count
        if len(given) < count:
            raise BadInput(
                f"{key} needs {count} values, not {len(given)}" if given else f"{key} is missing"
            )
        return tuple(given[:count])

    [players], [rounds] = values("numPlayers", 1), values("numRounds", 1)
    if not 2 <= players <= MAX_SEATS:
        raise BadInput(f"numPlayers must be from 2 to {MAX_SEATS}, not {players}")
    if not 1 <= rounds <= 4:
        raise BadInput(f"numRounds must be from 1 to 4, not {rounds}")
    stacks, blinds = values("stack", players, UNLIMITED_STACK), values("blind", players)
    first = values("firstPlayer", rounds, 1)
    if not all(1 <= position <= players for position in first):
        raise BadInput(f"firstPlayer must be from 1 to {players}")
    if any(blind > stack for blind, stack in zip(blinds, stacks, strict=True)):
        raise BadInput("a blind is larger than its stack")
    return Game(
        stacks,
        blinds,
        first_player=tuple(position - 1 for position in first),
        board_cards=values("numBoardCards", rounds),
        raise_sizes=values("raiseSize", rounds) if limit else (),
        max_raises=values("maxRaises", rounds, UNLIMITED_RAISES),
        suits=values("numSuits", 1)[0],
        ranks=values("numRanks", 1)[0],
        hole_cards=values("numHoleCards", 1)[0],
    )


def format_game(game: Game) -> str:
    """The game as a `.game` file, which has no way to state antes or casino rules."""
    settings = {
        "numPlayers": [game.players],
        "numRounds": [game.rounds],
        "stack": game.stacks,
        "blind": game.blinds,
        "raiseSize": game.raise_sizes,
        "firstPlayer": [position + 1 for position in game.first_player],
        "maxRaises": game.max_raises,
        "numSuits": [game.suits],
        "numRanks": [game.ranks],
        "numHoleCards": [game.hole_cards],
        "numBoardCards": game.board_cards,
    }
    lines = [f"{key} = {' '.join(map(str, values))}" for key, values in settings.items() if values]
    return "\n".join(["GAMEDEF", "limit" if game.limit else "nolimit", *lines, "END GAMEDEF", ""])
