"""The distribution of scores in each class."""

from itertools import pairwise
from pathlib import Path

from regretless.bot.arena.plots import save_figure
from regretless.coequal.classes import Classes
from regretless.games.support.errors import import_extra

MOST_PANELS = 40
_COLUMNS = 5
_SCORES = {
    "doudizhu": "the landlord's score",
    "holdem": "big blinds won by the big blind",
    "plain": "score",
}


def plot_classes(classes: Classes, path: Path) -> None:
    """A histogram for each class, or for the largest where there are too many."""
    largest = sorted(classes.classes, key=lambda it: -len(it.deals))[:MOST_PANELS]
    shown = sorted(largest, key=lambda it: it.label)
    columns, rows = min(len(shown), _COLUMNS), -(-len(shown) // _COLUMNS)
    bins = _bin_names([f"{edge:.4g}" for edge in classes.edges])
    size = (1.5 + 2.1 * max(columns, 2), 0.9 + rows * (0.7 + 0.16 * len(bins)))
    figure = import_extra("matplotlib.figure", "plots").Figure(size, layout="constrained")
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for panel, it in zip(panels, shown, strict=False):
        panel.barh(range(len(bins)), it.histogram, tick_label=bins)
        count = f"{len(it.deals):,} pattern{'s' * (len(it.deals) > 1)}"
        panel.set_title(f"{it.name}\n{count}, mean {it.mean:+,.2f}", fontsize=9)
        panel.tick_params(labelsize=8, labelbottom=True)
        panel.xaxis.set_major_formatter(lambda share, _: f"{share:.0%}")
        panel.spines[["top", "right"]].set_visible(False)
    for panel in panels[len(shown) :]:
        panel.set_visible(False)
    some = f": the {len(shown)} largest" if len(shown) < len(classes.classes) else ""
    figure.suptitle(f"{classes.method.capitalize()} classes{some}")
    figure.supxlabel("share of games", fontsize=10)
    figure.supylabel(_SCORES[classes.source.kind], fontsize=10)
    save_figure(figure, path)


def _bin_names(edges: list[str]) -> list[str]:
    if not edges:
        return ["any"]
    inner = [f"[{low}, {high})" for low, high in pairwise(edges)]
    return [f"< {edges[0]}", *inner, f"≥ {edges[-1]}"]
