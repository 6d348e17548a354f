"""The data folder on the command line: the flag, the notice, and the logs to read by default."""

from pathlib import Path
from typing import Annotated

import typer

from regretless.cli.output import status
from regretless.games.support.errors import BadInput
from regretless.games.support.text import printable
from regretless.games.support.user_data import hands_folder, profiles_path

KeepOption = Annotated[
    bool, typer.Option("--keep/--no-keep", help="Keep hands and profiles in your data folder.")
]


def say_what_is_kept(*, hands: bool, profiles: bool) -> None:
    places = [f"hands in {hands_folder()}"] * hands + [f"profiles in {profiles_path()}"] * profiles
    if places:
        status.print(printable(f"Keeping {' and '.join(places)} (--no-keep turns this off)."))


def logs_or_kept(logs: list[Path] | None) -> list[Path]:
    if logs:
        return logs
    if not any((folder := hands_folder()).glob("*.jsonl")):
        raise BadInput(f"give a log to read: `serve` and `play` have kept no hands in {folder} yet")
    status.print(printable(f"Reading the hands kept in {folder}"))
    return [folder]
