"""`regretless coequal classify`."""

import math
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from regretless.cli.lazy import new_app
from regretless.cli.options import JsonOption, panel
from regretless.cli.output import print_json, print_table, progress_bar, results
from regretless.cli.overwriting import check_outputs
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

app = new_app()


class Method(StrEnum):
    STATISTICAL = "statistical"
    STAGED = "staged"


_staged = panel("Staged clustering")
_EDGES_HELP = (
    "paper, fitted, or inner edges such as -5,0,5. Default: the paper's for Doudizhu scores, "
    "fitted for others."
)


@app.command()
def classify(
    file: Annotated[Path, typer.Argument(help="Doudizhu records, or a CSV of keys and scores.")],
    method: Annotated[
        Method, typer.Option(help="Whose classes to show and save. Both are measured.")
    ] = Method.STAGED,
    bins: Annotated[int, typer.Option(help="In a histogram. The paper has 7, 10 and 13.")] = 10,
    edges: Annotated[str | None, typer.Option(help=_EDGES_HELP)] = None,
    min_plays: Annotated[int, typer.Option(help="Drop patterns with fewer games.")] = 10,
    check: Annotated[bool, typer.Option(help="Test the methods on held-out games.")] = True,
    out: Annotated[Path | None, typer.Option(help="Save the classes in this JSON file.")] = None,
    plot: Annotated[
        Path | None, typer.Option(help="Draw each class's scores: a .png, .svg or .pdf.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Picks held-out games, and breaks ties.")] = 0,
    as_json: JsonOption = False,
    classes: Annotated[int, _staged("How many classes to merge down to.", min=1)] = 10,
    preference: Annotated[
        str, _staged("A negative number, or median. Halved while there are too few clusters.")
    ] = "-0.8",
    iterations: Annotated[
        int, _staged("The most for one run of affinity propagation.", min=1, max=100_000)
    ] = 1000,
) -> None:
    """Group records into patterns, and the patterns into classes of equally good deals.

    Example: regretless coequal classify records.txt --out classes.json --plot classes.png
    """
    from regretless.bot.arena.plots import check_plot
    from regretless.coequal import classifying
    from regretless.coequal.methods.staged import Stages
    from regretless.coequal.plots import plot_classes
    from regretless.coequal.records.reading import read_records

    stages = Stages(classes, _parse_preference(preference), iterations, seed)
    settings = classifying.Settings(method.value, bins, edges, min_plays, stages, check)
    check_outputs([file], out, plot)
    if plot:
        check_plot(plot)
    with progress_bar("classifying"):
        found = classifying.classify(read_records(file), settings)
    print_json(found.to_json()) if as_json else _print_report(found.to_json(), min_plays)
    if out:
        found.classes.save(out)
    if plot:
        plot_classes(found.classes, plot)


def _parse_preference(text: str) -> float | None:
    if text == "median":
        return None
    try:
        preference = float(text)
    except ValueError:
        preference = math.nan
    if not -1e9 <= preference < 0:
        raise BadInput(f"--preference is a negative number or 'median', not {quoted(text)}")
    return preference


def _print_report(report: dict[str, Any], min_plays: int) -> None:
    rows = [
        (it["name"], f"{it['patterns']:,}", f"{it['mean']:+,.2f}", f"{it['deviation']:,.2f}")
        for it in report["classes"]
    ]
    print_table((report["method"], "patterns", "mean score", "deviation"), rows)
    results.print()
    methods = report["methods"]
    print_table(
        ("method", "classes", "extreme", "ckl", "borne out", "variance explained"),
        [_method_row(name, it) for name, it in methods.items() if "error" not in it],
    )
    results.print(
        f"\n{report['records']:,} records in {report['patterns']:,} patterns, of which "
        f"{report['seldom_played']:,} had under {min_plays} games. "
        f"Lines skipped: {report['skipped']:,}.\n"
        f"Bin edges: {', '.join(f'{edge:.4g}' for edge in report['edges'])}."
    )
    if first := methods["staged"].get("first_stage"):
        results.print(
            f"The first stage made {first['clusters']:,} clusters at preference "
            f"{first['preference']:.3g}, ckl {first['ckl']:.3f}."
        )
    for name, it in methods.items():
        if "error" in it:
            results.print(f"No {name} classes: {it['error']}.")


def _method_row(name: str, figures: dict[str, Any]) -> list[str]:
    held = figures["held_out"]
    checks = [f"{held['borne_out']:.1%}", f"{held['explained']:.1%}"] if held else ["-", "-"]
    return [name, figures["classes"], f"{figures['extreme']:,}", f"{figures['ckl']:.3f}", *checks]
