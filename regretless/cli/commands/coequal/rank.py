"""`regretless coequal rank`."""

from pathlib import Path
from typing import Annotated

import typer

from games.support.errors import BadInput
from regretless.cli.contest import report_standings
from regretless.cli.lazy import new_app
from regretless.cli.options import JsonOption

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
    from replays.coequal.contest.ledger import Ledger, ledger_path
    from replays.coequal.contest.ranking import standings
    from replays.coequal.contest.schedule import Schedule

    schedule = Schedule.load(file)
    if not ledger_path(file).is_file():
        raise BadInput(f"nobody has played {file} yet: there is no {ledger_path(file).name}")
    report_standings(standings(schedule, Ledger(file, schedule).results()), as_json)
