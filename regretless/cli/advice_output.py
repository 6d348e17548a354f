"""Advice for people to read."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.text import Text

from regretless.bot.study.advice import Advice
from regretless.bot.study.grid import RARE, Grid
from regretless.cli.output import print_table, results
from regretless.games.cards import RANKS
from regretless.games.notation.betting import format_action
from regretless.games.notation.pictures import describe_action, picture_of_view
from regretless.games.rules.actions import Action
from regretless.games.support.text import printable

_LABELS = {"alpha": "α", "beta": "β", "exploitability": "exploitability, % of the pot"}
_BACKGROUNDS = {"f": "#2b5c9e", "c": "#2e7d4f", "r": "#b5432f", "a": "#6e1a45"}
_CELL_WIDTH = 5


def advice_line(advice: Advice) -> str:
    """All on one line, as in `f 0.000 +0.0 | c 1.000 +212.5`."""
    return " | ".join(
        f"{format_action(advice.view.game, action)} {probability:.3f}"
        + ("" if ev is None else f" {ev:+.1f}")
        for action, probability, ev in advice.options
    )


def print_advice(advice: Advice) -> None:
    results.print(picture_of_view(advice.view), end="\n\n")
    _print_options(advice)
    if reasons := list(_flattened(advice.reasons)):
        width = max(len(label) for label, _ in reasons)
        results.print()
        for label, value in reasons:
            results.print(f"{label:{width}}  {value}")
    if advice.grid is not None:
        results.print()
        all_in = 0 if advice.view.game.limit else advice.view.max_raise
        for line in _grid_lines(advice.grid, all_in):
            results.print(line)


def _print_options(advice: Advice) -> None:
    view, options, grid = advice.view, advice.options, advice.grid
    columns = {
        "Action": [describe_action(view.betting, it.action) for it in options],
        "ACPC": [format_action(view.game, it.action) for it in options],
        "Probability": [f"{it.probability:.1%}" for it in options],
    }
    if any(it.ev is not None for it in options):
        columns["EV, chips"] = ["" if it.ev is None else f"{it.ev:+,.1f}" for it in options]
    if grid is not None:
        overall = dict(zip(grid.actions, grid.overall, strict=True))
        columns["Whole range"] = [f"{overall.get(it.action, 0):.1%}" for it in options]
    print_table(list(columns), zip(*columns.values(), strict=True), text=2)


def _flattened(reasons: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in reasons.items():
        label = prefix + printable(_LABELS.get(key, str(key).replace("_", " ")))
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{label}: ")
        elif value is not None:
            yield label, _readable(value)


def _readable(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 100 else f"{value:,.0f}"
    if isinstance(value, list | tuple):
        return ", ".join(map(_readable, value))
    return printable(str(value))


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
