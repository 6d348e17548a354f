"""The 13 by 13 grid on a terminal."""

from rich.text import Text

from regretless.bot.study.grid import RARE, Grid
from regretless.cli.output import results
from regretless.games.cards import RANKS
from regretless.games.notation.pictures import describe_action
from regretless.games.notation.reasons import RAREST_OPTION
from regretless.games.record import Origin
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting

_BACKGROUNDS = {"f": "#2b5c9e", "c": "#2e7d4f", "a": "#5e1a4a"}
_RAISES = ("#c0562f", "#a8332c", "#82203c")  # the smallest size, the next, and any others
_CELL_WIDTH = 5


def print_grid(grid: Grid, betting: Betting, units: Origin) -> None:
    all_in = 0 if betting.game.limit else betting.max_raise
    letters = ["a" if it.kind == "r" and it.to == all_in else it.kind for it in grid.actions]
    used = [
        it for it, share in zip(grid.actions, grid.overall, strict=True) if share >= RAREST_OPTION
    ]
    styles = [
        f"bright_white on {_BACKGROUNDS.get(letter) or _shade(action, used)}"
        for action, letter in zip(grid.actions, letters, strict=True)
    ]
    ranks = RANKS[::-1]
    results.print("\n " + "".join(f" {rank:^{_CELL_WIDTH}}" for rank in ranks).rstrip())
    for row, rank in enumerate(ranks):
        cells = [_cell(grid, 13 * row + column, letters, styles) for column in range(13)]
        results.print(Text(" ").join([Text(rank), *cells]))
    if results.is_terminal:
        keys = [
            Text(f" {describe_action(betting, action, units, ending='')} ", style)
            for action, style in zip(grid.actions, styles, strict=True)
            if action in used
        ]
        results.print(Text(" ").join([Text(" "), *keys]))
    results.print(
        "Suited hands lie above the diagonal. Each cell has its most common play, in percent:\n"
        "f fold, c check or call, r bet or raise, a all-in, . not in the range"
    )


def _shade(action: Action, used: list[Action]) -> str:
    return _RAISES[min(sum(0 < it.to < action.to for it in used), len(_RAISES) - 1)]


def _cell(grid: Grid, cell: int, letters: list[str], styles: list[str]) -> Text:
    """In a terminal, the background is a bar that shows the whole mix."""
    if grid.presence[cell] < RARE:
        return Text(f"{'.':^{_CELL_WIDTH}}", "dim")
    chances = grid.probabilities[cell]
    shares = {letter: chances[[it == letter for it in letters]].sum() for letter in letters}
    most = max(shares, key=shares.__getitem__)
    text, filled = Text(f"{most}{100 * shares[most]:.0f}".center(_CELL_WIDTH)), 0.0
    for style, chance in zip(styles, chances, strict=True):
        start, filled = filled, filled + chance * _CELL_WIDTH
        text.stylize(style, round(start), round(filled))
    return text
