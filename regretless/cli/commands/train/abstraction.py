"""`regretless train abstraction`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from regretless.cli.lazy import new_app
from regretless.cli.options import JsonOption, SeedOption
from regretless.cli.output import print_json, progress_bar, results, status
from regretless.cli.overwriting import check_outputs
from regretless.games.support.errors import BadInput
from regretless.games.support.seeds import fresh_seed

app = new_app()


@app.command()
def abstraction(
    out: Annotated[Path, typer.Option(help="Where to write it.")] = Path("cards.npz"),
    buckets: Annotated[str, typer.Option(help="On the flop, turn and river.")] = "256,256,256",
    seed: SeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Build a hold'em card abstraction, for the --cards option of the trainers.

    Example: regretless train abstraction --buckets 100,100,100 --out cards.npz
    """
    from regretless.policies.training import abstraction as builder

    counts = [int(count) if count.strip().isdecimal() else 0 for count in buckets.split(",")]
    if len(counts) != 3 or not all(2 <= count <= builder.MAX_BUCKETS for count in counts):
        raise BadInput(f"--buckets takes three counts from 2 to {builder.MAX_BUCKETS}: 50,100,100")
    check_outputs([], out)
    gigabytes = builder.MEMORY_BYTES / 2**30
    status.print(f"This takes about {builder.CORE_MINUTES} core-minutes and {gigabytes:g} GB.")
    started, seed = time.monotonic(), fresh_seed() if seed is None else seed
    with progress_bar("abstraction", 1) as update:
        builder.build_abstraction((counts[0], counts[1], counts[2]), seed, update).save(out)
    seconds = time.monotonic() - started
    if as_json:
        print_json({"iterations": 1, "seconds": seconds, "seed": seed, "out": str(out)})
    else:
        results.print(f"Wrote {out} in {seconds:.0f} s (seed {seed}).")
