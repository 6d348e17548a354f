"""`regretless dealer`: the reference ACPC dealer's arguments and output."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from regretless.cli.lazy import new_app
from regretless.cli.options import GAME_HELP
from regretless.cli.wire_options import HandLimitOption, PoolOption, ResponseLimitOption
from regretless.games.notation.gamefile import load_game
from regretless.games.notation.states import format_score_line, format_state_line
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

app = new_app()


@app.command()
def dealer(
    match: Annotated[str, typer.Argument(metavar="MATCH", help="The log is MATCH.log.")],
    game: Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP)],
    hands: Annotated[int, typer.Argument(metavar="HANDS", min=1, help="How many to deal.")],
    seed: Annotated[
        int, typer.Argument(metavar="SEED", min=0, max=2**32 - 1, help="Decides the cards.")
    ],
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="One for each seat.")],
    ports: Annotated[
        str, typer.Option("-p", metavar="A,B,...", help="Ports by seat; 0 picks a free one.")
    ] = "",
    fixed_button: Annotated[bool, typer.Option("-f", help="Do not move the button.")] = False,
    quiet: Annotated[bool, typer.Option("-q", help="Do not trace the messages.")] = False,
    keep_log: Annotated[bool, typer.Option("-L/-l", help="Write MATCH.log.")] = True,
    keep_journal: Annotated[bool, typer.Option("-T/-t", help="Write MATCH.tlog.")] = False,
    append: Annotated[
        bool, typer.Option("-a", help="Append to those files; with -T, resume the match.")
    ] = False,
    t_response: ResponseLimitOption = 600_000,
    t_hand: HandLimitOption = 600_000,
    t_per_hand: PoolOption = 7000,
    start_timeout: Annotated[
        int,
        typer.Option(
            "--start_timeout", metavar="MS", max=10**12, help="For all seats to connect; -1 waits."
        ),
    ] = -1,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Deal an ACPC match over TCP, as the reference dealer does and with the same cards.

    Prints a port for each seat, then the score.

    Example: regretless dealer first hunl 1000 7 Alice Bob -p 18791,18792 -q
    """
    from regretless.adapters.acpc.clock import TimeLimits
    from regretless.adapters.acpc.dealer import Dealer
    from regretless.adapters.acpc.match_files import MatchFile, log_header, read_transactions
    from regretless.adapters.acpc.remote import SeatFailed

    limits = TimeLimits.from_milliseconds(t_response, t_hand, t_per_hand)
    with ExitStack() as stack:
        table = Dealer(
            load_game(game),
            names,
            hands,
            seed,
            say=_say,
            trace=not quiet,
            limits=limits,
            fixed_button=fixed_button,
            host=host,
            ports=_parse_ports(ports),
        )
        stack.enter_context(table)
        # Only now, so that a mistyped command does not move the files of an earlier match.
        if keep_journal:
            path = Path(f"{match}.tlog")
            if append and path.exists():
                table.resume(read_transactions(path))
            table.journal = stack.enter_context(MatchFile(path, append)).write_line
        header, log = log_header(match, game, hands, seed, limits), None
        if keep_log:
            log = stack.enter_context(MatchFile(Path(f"{match}.log"), append)).write_line
            log(header)
            table.sink = lambda hand: log(format_state_line(hand))
        print(*table.ports, flush=True)
        _say(header)
        try:
            totals = table.run(None if start_timeout < 0 else start_timeout / 1000)
        except SeatFailed as error:
            _say(f"ERROR: {error}")
            raise typer.Exit(1) from error
        score = format_score_line(totals, names)
        print(score, flush=True)
        _say(score)
        if log:
            log(score)


def _say(line: str) -> None:
    print(line, file=sys.stderr)


def _parse_ports(text: str) -> list[int]:
    ports = [port.strip() for port in text.split(",")] if text else []
    if not all(port.isdecimal() and len(port) < 6 and int(port) < 2**16 for port in ports):
        raise BadInput(f"-p takes ports from 0 to 65535 with commas between, not {quoted(text)}")
    return [int(port) for port in ports]
