"""`regretless coequal deal`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from regretless.cli.lazy import new_app
from regretless.cli.options import JsonOption, SeedOption
from regretless.cli.output import print_json, print_table, progress_bar, results
from regretless.cli.overwriting import check_outputs
from regretless.games.support.errors import BadInput
from regretless.games.support.text import printable

app = new_app()


@app.command()
def deal(
    file: Annotated[Path, typer.Argument(help="Classes saved by `coequal classify --out`.")],
    out: Annotated[Path, typer.Option(help="The schedule to write. Keep it from the players.")],
    contestants: Annotated[
        str, typer.Option(help="How many, or their names with commas between.")
    ] = "2",
    hands: Annotated[
        int | None, typer.Option(min=1, help="For each. Default: 200, or as many as there are.")
    ] = None,
    exclude: Annotated[
        list[Path] | None, typer.Option(help="An earlier schedule, whose deals are not used again.")
    ] = None,
    seed: SeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give each contestant the same classes in a different order, with no deal repeated.

    Example: regretless coequal deal classes.json --contestants ada,bo,cy --out contest.json
    """
    from regretless.coequal.classes import Classes
    from regretless.coequal.contest.drawing import draw_schedule
    from regretless.coequal.contest.ledger import ledger_path
    from regretless.coequal.contest.schedule import Schedule

    check_outputs([file, *(exclude or ())], out)
    if ledger_path(out).is_file():
        raise BadInput(f"the contest in {out} has begun: give the new one another name")
    with progress_bar("dealing"):
        classes, names = Classes.load(file), _names(contestants)
        used = {key for path in exclude or () for key in Schedule.load(path).deals()}
        schedule = draw_schedule(classes, names, hands, seed, used)
        schedule.save(out)
    drawn = Counter(hand.label for hand in schedule.contestants[names[0]])
    if as_json:
        by_class = {str(it.label): drawn[it.label] for it in classes.classes}
        sizes = {"contestants": names, "hands": schedule.hands, "hands_by_class": by_class}
        print_json({**sizes, "seed": seed, "out": str(out)})
        return
    print_table(("class", "hands each"), [(it.name, drawn[it.label]) for it in classes.classes])
    results.print(
        f"\nWrote {printable(str(out))}: {schedule.hands:,} hands each for {', '.join(names)}."
    )


def _names(text: str) -> list[str]:
    if text.isdecimal() and len(text) < 7:
        return [f"player-{number}" for number in range(1, int(text) + 1)]
    return [name.strip().lower() for name in text.split(",")]
