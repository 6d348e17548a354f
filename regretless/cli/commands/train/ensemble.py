"""`regretless train ensemble`."""

from pathlib import Path
from typing import Annotated

import typer

from regretless.cli.lazy import new_app
from regretless.cli.options import JsonOption
from regretless.cli.output import print_json, results
from regretless.cli.overwriting import check_outputs
from regretless.games.support.errors import BadInput

app = new_app()


@app.command()
def ensemble(
    networks: Annotated[list[Path], typer.Argument(help="Artefacts from train deep-cfr.")],
    out: Annotated[Path, typer.Option(help="Where to write the ensemble.")] = Path("ensemble.npz"),
    as_json: JsonOption = False,
) -> None:
    """Average several networks of one game into one artefact.

    Example: regretless train ensemble a.npz b.npz c.npz --out abc.npz
    """
    from regretless.policies.network import model

    if len(networks) < 2 or len({path.resolve() for path in networks}) < len(networks):
        raise BadInput("name two or more networks, each of them once")
    check_outputs(networks, out)
    joined = model.ensemble({str(path): model.Network.load(path) for path in networks})
    joined.to_artefact().save(out)
    if as_json:
        print_json({"members": len(joined.members), "out": str(out)})
    else:
        results.print(f"Averaged {len(joined.members)} networks. Wrote {out}.")
