"""Cumulative winnings with a 95% band."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from regretless.bot.arena.results import MatchResult
from regretless.games.support.errors import BadInput, import_extra
from regretless.games.support.files import atomic_write
from regretless.games.support.text import printable

FORMATS = ("png", "svg", "pdf")
_POINTS = 400
_LONGEST_LABEL = 50


def check_plot(path: Path) -> None:
    """Find out before a long match that its plot cannot be made."""
    if path.suffix.lower()[1:] not in FORMATS:
        raise BadInput(f"a plot's name must end in .{', .'.join(FORMATS)}: {path}")
    import_extra("matplotlib", "plots")


def new_figure(panels: int = 1, height: float = 4.2) -> tuple[Any, list[Any]]:
    figure = import_extra("matplotlib.figure", "plots").Figure((8, height), layout="constrained")
    axes = list(figure.subplots(1, panels, squeeze=False)[0])
    for panel in axes:
        panel.grid(alpha=0.25)
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def save_figure(figure: Any, path: Path) -> None:
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix.lower()[1:], dpi=100)


def plot_winnings(curves: Sequence[tuple[str, MatchResult, int]], path: Path) -> None:
    """Draw each (label, result, policy). A band ends at the interval that the result reports."""
    figure, (axes,) = new_figure()
    lines = []
    for _, result, policy in curves:
        rotations, deals = result.match.rotations, len(result.by_deal)
        shown = np.unique(np.linspace(0, deals, _POINTS).astype(int))
        total = np.append(0, result.by_deal[:, policy].cumsum())[shown] * rotations / 1000
        lines += axes.plot(shown * rotations, total, linewidth=1.4)
        if np.isfinite(radius := result.scores[policy].ci95 * result.hands / 1000):
            band = radius * np.sqrt(shown / deals)
            colour = lines[-1].get_color()
            axes.fill_between(
                shown * rotations, total - band, total + band, color=colour, alpha=0.18, linewidth=0
            )
    labels = [printable(label)[-_LONGEST_LABEL:] for label, _, _ in curves]
    for text in axes.legend(lines, labels, frameon=False).get_texts():
        text.set_parse_math(False)
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(xlabel="hands", ylabel="big blinds won, with a 95% band")
    axes.set_title(curves[0][1].match.game.describe())
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axes.margins(x=0)
    save_figure(figure, path)
