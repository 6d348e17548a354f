"""`regretless train clone`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from regretless.cli.keeping import logs_or_kept
from regretless.cli.lazy import new_app
from regretless.cli.log_options import LoggedGameOption, LogsArgument, logged_hands
from regretless.cli.options import JsonOption, SeedOption, StackOption
from regretless.cli.output import print_json, progress_bar, results
from regretless.cli.overwriting import check_outputs
from regretless.games.support.seeds import fresh_seed
from regretless.games.support.text import printable

app = new_app()


@app.command()
def clone(
    logs: LogsArgument = None,
    *,
    player: Annotated[str, typer.Option(help="The name of the player to imitate.")],
    out: Annotated[Path, typer.Option(help="The artefact to write. It is a POLICY.")],
    model: Annotated[str, typer.Option(help="trees (boosted) or network.")] = "trees",
    game: LoggedGameOption = None,
    stack: StackOption = None,
    seed: SeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train a sparring partner that imitates a logged player.

    Example: regretless train clone hands.log --player Alice --out alice.npz
    """
    logs = logs_or_kept(logs)
    check_outputs(logs, out)
    from regretless.policies.training.opponents.cloning import train_clone

    seed, started = fresh_seed() if seed is None else seed, time.perf_counter()
    with progress_bar("learning"):
        artefact = train_clone(logged_hands(logs, game, stack), player, model, seed)
    artefact.save(out)
    facts, seconds = artefact.manifest, round(time.perf_counter() - started, 2)
    if as_json:
        print_json({"iterations": facts["decisions"], "seconds": seconds, **facts, "out": str(out)})
        return
    results.print(
        f"Learned {printable(player)} from {facts['decisions']:,} decisions in "
        f"{facts['hands']:,} hands, and wrote {out}.\n"
        f"Log loss on held-out deals: {facts['test_log_loss']} "
        f"({facts['frequency_log_loss']} for their overall frequencies)."
    )
