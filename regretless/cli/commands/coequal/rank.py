"""`regretless coequal rank`."""

from pathlib import Path
from typing import Annotated

import typer

from regretless.cli.commands.coequal.contest import report_standings
from regretless.cli.lazy import new_app
from regretless.cli.options import JsonOption
from regretless.games.support.errors import BadInput

app = new_app()


@app.command()
def rank(
    file: Annotated[
        Path, typer.Argument(help="A schedule that `serve --schedule` has dealt from.")
    ],
    as_json: JsonOption = False,
) -> None:
    """Show the standings of a hosted contest, whether or not its server is running.

    Example: regretless coequal rank contest.json
    """
    from regretless.coequal.contest.ledger import Ledger, ledger_path
    from regretless.coequal.contest.ranking import standings
    from regretless.coequal.contest.schedule import Schedule

    schedule = Schedule.load(file)
    if not ledger_path(file).is_file():
        raise BadInput(f"nobody has played {file} yet: there is no {ledger_path(file).name}")
    report_standings(standings(schedule, Ledger(file, schedule).results()), as_json)
