"""`regretless train opponents`."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from regretless.cli.keeping import logs_or_kept
from regretless.cli.lazy import new_app
from regretless.cli.log_options import LoggedGameOption, logged_hands
from regretless.cli.options import JsonOption, SeedOption, StackOption
from regretless.cli.output import print_json, print_table, progress_bar, results
from regretless.cli.overwriting import check_outputs
from regretless.games.record import HandRecord
from regretless.games.support.errors import BadInput
from regretless.games.support.jit import accelerate
from regretless.games.support.seeds import derive, fresh_seed
from regretless.games.support.user_data import profiles_path

app = new_app()

_HANDS_IN_A_MATCH = 200


@app.command()
def opponents(
    logs: Annotated[
        list[Path] | None, typer.Argument(help="Hand logs, or folders of them.", show_default=False)
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write the types to this artefact.")] = None,
    profiles: Annotated[
        Path | None,
        typer.Option(help="Seed this profile store from the logs; 'default' is live play's."),
    ] = None,
    matches: Annotated[
        int,
        typer.Option(min=8, help=f"With no logs: matches of {_HANDS_IN_A_MATCH} hands to play."),
    ] = 120,
    game: LoggedGameOption = None,
    stack: StackOption = None,
    seed: SeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn the four opponent types and their thresholds, or seed profiles of named players.

    With no logs it plays its own matches between a wide population of styles.

    Example: regretless train opponents hands/ --out types.npz
    """
    if out is None and profiles is None:
        raise BadInput("give --out for the types, --profiles to seed profiles, or both")
    if profiles is not None:
        logs = logs_or_kept(logs)
    if str(profiles) == "default":
        profiles = profiles_path()
    check_outputs(logs or [], out, profiles)
    seed, started = fresh_seed() if seed is None else seed, time.perf_counter()
    report: dict[str, Any] = {"iterations": 0}
    accelerate()
    if out is not None:
        from regretless.policies.training.opponents.learning_types import train_types
        from regretless.policies.training.opponents.population import SPARRING

        hands = logged_hands(logs, game, stack) if logs else _own_matches(matches, seed)
        with progress_bar("learning"):
            artefact = train_types(hands, seed, ignore=None if logs else SPARRING)
        artefact.save(out)
        report = {"iterations": artefact.manifest["hands"], **artefact.manifest, "out": str(out)}
    if logs and profiles is not None:
        from regretless.policies.opponents.reader import seed_profiles

        seeded = seed_profiles(logged_hands(logs, game, stack), profiles)
        report |= {"profiles": seeded, "store": str(profiles)}
    report["seconds"] = round(time.perf_counter() - started, 2)
    if as_json:
        print_json(report)
    else:
        _show(report)


def _own_matches(matches: int, seed: int) -> Iterator[HandRecord]:
    import numpy as np

    from regretless.bot.dealing import play_hands
    from regretless.bot.seat import Seat
    from regretless.games.rules.presets import HUNL
    from regretless.policies.training.opponents.population import random_pair

    with progress_bar("playing", matches) as update:
        for match in range(matches):
            pair = random_pair(np.random.default_rng(derive(seed, "styles", match)))
            seats = [Seat(name, policy, derive(seed, name)) for name, policy in pair.items()]
            yield from play_hands(HUNL, seats, _HANDS_IN_A_MATCH, derive(seed, match))
            update(match + 1)


def _show(report: dict[str, Any]) -> None:
    if "types" in report:
        streets = ("flop", "turn", "river")
        headings = ("type", "windows", "VPIP", "PFR", "3-bet", *(f"{it} α/β" for it in streets))
        rows = [
            (
                *(name, it["windows"], it["vpip"], it["pfr"], it["three_bet"]),
                *("{alpha:.2f}/{beta:.2f}".format(**it["thresholds"][at]) for at in streets),
                *(it["test_log_loss"], it["pooled_log_loss"]),
            )
            for name, it in report["types"].items()
        ]
        print_table((*headings, "test loss", "untyped"), rows)
        results.print(f"Learned from {report['hands']:,} hands and wrote {report['out']}.")
    if "profiles" in report:
        print_table(("player", "hands"), report["profiles"].items())
        results.print(f"The profiles are in {report['store']}.")
