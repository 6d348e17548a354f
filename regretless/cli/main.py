"""The `regretless` command: its global options, and how errors become exit statuses."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

import regretless
from regretless.cli.config import defaults_from
from regretless.cli.diagnostics import configure_logging
from regretless.cli.lazy import lazy_group, new_app
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.text import printable

COMMANDS = (
    *("demo", "play", "serve", "dealer", "match", "tournament", "exploitability", "train"),
    *("advise", "solve", "replay", "opponents", "coequal", "package"),
)

_TYPER_ON_CTRL_C = 130

app = new_app(
    cls=lazy_group({name: name for name in COMMANDS}),
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"regretless {regretless.__version__}")
        raise typer.Exit


@app.callback()
def global_options(
    ctx: typer.Context,
    config: Annotated[
        Path | None,
        typer.Option(
            envvar="REGRETLESS_CONFIG", help="A TOML file of options, a table per command."
        ),
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Log every decision.")] = False,
    json_logs: Annotated[bool, typer.Option("--json-logs", help="Log as JSON lines.")] = False,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A poker bot that comes trained and adapts to its opponent.

    Example: regretless demo
    """
    configure_logging(verbose, json_logs)
    if config is not None:
        ctx.default_map = defaults_from(config, ctx)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the locale's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="regretless")
    except RegretlessError as error:
        _fail(str(error), 2 if isinstance(error, BadInput) else 1)
    except OSError as error:  # such as a full disk under standard output
        _fail(f"{error.filename or 'input or output failed'}: {error.strerror or error}", 1)
    except SystemExit as end:
        if end.code != _TYPER_ON_CTRL_C:
            raise
        _fail("interrupted", 1)
    except MemoryError:
        _fail("the machine ran out of memory", 1)


def _fail(reason: str, status: int) -> NoReturn:
    print(f"error: {printable(reason)}", file=sys.stderr)
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again on its way out, and then change the status
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
