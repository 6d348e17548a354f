"""`regretless coequal simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from regretless.cli import options
from regretless.cli.config import refuse_unused
from regretless.cli.lazy import new_app
from regretless.cli.output import print_json, progress_bar, results
from regretless.cli.overwriting import check_outputs, files_named
from regretless.games.support.text import printable

app = new_app()

_HOLDEM_DEALS, _DOUDIZHU_DEALS = 10_000, 500
_DEALS_HELP = f"How many. Default: {_HOLDEM_DEALS:,}, or {_DOUDIZHU_DEALS} of Doudizhu."


@app.command()
def simulate(
    ctx: typer.Context,
    out: Annotated[Path, typer.Option(help="The file of records to write. It may end in .gz.")],
    game: Annotated[
        str, typer.Option(help="doudizhu, hunl, limit, or a heads-up hold'em .game file.")
    ] = "hunl",
    stack: options.StackOption = None,
    deals: Annotated[int | None, typer.Option(min=1, help=_DEALS_HELP)] = None,
    plays: Annotated[int, typer.Option(min=1, max=100_000, help="Games on each deal.")] = 50,
    policy: Annotated[
        str | None, typer.Option(help="Who plays hold'em, in both seats. Default: blueprint.")
    ] = None,
    seed: options.SeedOption = None,
    jobs: options.JobsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play each of many deals many times, and write the scores as records.

    Example: regretless coequal simulate --game doudizhu --deals 500 --out records.txt
    """
    from regretless.bot.arena.workers import Workers
    from regretless.coequal.records.writing import write_records
    from regretless.coequal.simulation.runs import Simulation
    from regretless.games.notation.gamefile import load_game

    poker = None if game.lower() == "doudizhu" else load_game(game, stack)
    if poker is None:
        refuse_unused(ctx, "in Doudizhu", "stack", "policy")
    check_outputs(files_named(game, policy), out)
    deals = deals or (_HOLDEM_DEALS if poker else _DOUDIZHU_DEALS)
    simulation = Simulation(poker, deals, plays, policy or "blueprint", seed)
    with progress_bar("deals", deals) as progress:
        write_records(out, simulation.source, simulation.run(Workers(jobs or 1), progress))
    played = poker.describe() if poker else "Doudizhu"
    if as_json:
        sizes = {"deals": deals, "plays": plays, "records": deals * plays}
        print_json({"game": played, **sizes, "seed": seed, "out": str(out)})
    else:
        results.print(
            f"Wrote {deals * plays:,} simulated games to {printable(str(out))}: "
            f"{deals:,} deals of {played}, each played {plays:,} times."
        )
