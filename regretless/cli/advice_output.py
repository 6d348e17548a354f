"""Advice for people to read."""

from collections.abc import Iterator, Mapping
from typing import Any

from regretless.bot.study.advice import Advice
from regretless.cli.grid_output import print_grid
from regretless.cli.output import print_table, results
from regretless.games.notation.betting import format_action
from regretless.games.notation.pictures import describe_action, picture_of_view
from regretless.games.record import Origin
from regretless.games.support.text import printable

_LABELS = {"alpha": "α", "beta": "β", "exploitability": "exploitability, % of the pot"}


def advice_line(advice: Advice) -> str:
    """All on one line, as in `f 0.000 +0.0 | c 1.000 +212.5`."""
    return " | ".join(
        f"{format_action(advice.view.game, action)} {probability:.3f}"
        + ("" if ev is None else f" {ev:+.1f}")
        for action, probability, ev in advice.options
    )


def print_advice(advice: Advice, units: Origin) -> None:
    results.print(picture_of_view(advice.view, units), end="\n\n")
    _print_options(advice, units)
    if reasons := list(_flattened(advice.reasons)):
        width = max(len(label) for label, _ in reasons)
        results.print()
        for label, value in reasons:
            results.print(f"{label:{width}}  {value}")
    if advice.grid is not None:
        print_grid(advice.grid, advice.view.betting, units)


def _print_options(advice: Advice, units: Origin) -> None:
    view, options, grid = advice.view, advice.options, advice.grid
    columns = {
        "Action": [describe_action(view.betting, it.action, units) for it in options],
        "ACPC": [format_action(view.game, it.action) for it in options],
        "Probability": [f"{it.probability:.1%}" for it in options],
    }
    if any(it.ev is not None for it in options):
        columns[f"EV, {units.currency or 'chips'}"] = [worth(it.ev, units) for it in options]
    if grid is not None:
        overall = dict(zip(grid.actions, grid.overall, strict=True))
        columns["Whole range"] = [f"{overall.get(it.action, 0):.1%}" for it in options]
    print_table(list(columns), zip(*columns.values(), strict=True), text=2)


def worth(ev: float | None, units: Origin) -> str:
    decimals = 1 if units.chips_per_unit == 1 else 2
    return "" if ev is None else f"{ev / units.chips_per_unit:+z,.{decimals}f}"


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
