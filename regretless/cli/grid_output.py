"""The 13 by 13 grid on a terminal."""

from collections.abc import Iterator

from rich.text import Text

from regretless.bot.study.grid import RARE, Grid
from regretless.cli.output import results
from regretless.games.cards import RANKS
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting

_BACKGROUNDS = {"f": "#2b5c9e", "c": "#2e7d4f", "r": "#b5432f", "a": "#6e1a45"}
_CELL_WIDTH = 5


def print_grid(grid: Grid, betting: Betting) -> None:
    results.print()
    for line in _grid_lines(grid, 0 if betting.game.limit else betting.max_raise):
        results.print(line)


def _grid_lines(grid: Grid, all_in: int) -> Iterator[Text]:
    ranks = RANKS[::-1]
    yield Text(" " + "".join(f" {rank:^{_CELL_WIDTH}}" for rank in ranks).rstrip())
    for row, rank in enumerate(ranks):
        cells = [_cell(grid, 13 * row + column, all_in) for column in range(13)]
        yield Text(" ").join([Text(rank), *cells])
    yield Text(
        "Suited hands lie above the diagonal. Each cell has its most common play, in percent:"
    )
    yield Text("f fold, c check or call, r bet or raise, a all-in, . not in the range")


def _cell(grid: Grid, cell: int, all_in: int) -> Text:
    """In a terminal, the background is a bar that shows the whole mix."""
    if grid.presence[cell] < RARE:
        return Text(f"{'.':^{_CELL_WIDTH}}", "dim")
    shares = dict.fromkeys(_BACKGROUNDS, 0.0)
    for action, probability in zip(grid.actions, grid.probabilities[cell], strict=True):
        shares[_letter(action, all_in)] += probability
    most = max(shares, key=shares.__getitem__)
    text, filled = Text(f"{most}{100 * shares[most]:.0f}".center(_CELL_WIDTH)), 0.0
    for letter, share in shares.items():
        start, filled = filled, filled + share * _CELL_WIDTH
        text.stylize(f"bright_white on {_BACKGROUNDS[letter]}", round(start), round(filled))
    return text


def _letter(action: Action, all_in: int) -> str:
    return "a" if action.kind == "r" and action.to == all_in else action.kind
