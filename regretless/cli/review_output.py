"""The review, as `replay --review` runs and prints it."""

import os
import sys
import textwrap
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from typing import Any

from regretless.bot.study.review import Review, review
from regretless.cli.log_options import counted
from regretless.cli.output import print_table, progress_bar, results
from regretless.games.record import HandRecord
from regretless.games.support.errors import BadInput
from regretless.games.support.text import printable, quoted

_WIDTH = 100


def run_review(
    hands: Sequence[HandRecord], player: str, policy: str, jobs: int | None, **settings: Any
) -> Review:
    # What a user's policy prints must not get among the results.
    with redirect_stdout(sys.stderr), progress_bar("Reviewing", len(hands)) as update:
        cores = jobs or os.cpu_count() or 1
        found = review(hands, player, policy, jobs=cores, progress=update, **settings)
    if not found.hands:
        [(reason, _)] = found.left_out.most_common(1)
        raise BadInput(f"no hand of {quoted(player)} could be reviewed: {reason}")
    return found


def print_review(found: Mapping[str, Any]) -> None:
    mistakes = counted(found["disagreements"], "mistake")
    decisions, hands = counted(found["decisions"], "decision"), counted(found["hands"], "hand")
    results.print("\n" + printable(f"Review of {found['player']} against {found['against']}"))
    rate = f", which cost {_loss(found)} bb, or {found['bb_per_100']:,.1f} per 100 hands"
    results.print(f"{mistakes} in {decisions} ({hands}){rate if found['ev_loss_bb'] else ''}.")
    for reason, count in found["left_out"].items():
        results.print(printable(f"Left out, {counted(count, 'hand')}: {reason}"))
    if not found["left_out"]:
        results.print("No hand was left out.")
    results.print()
    print_table(
        ["Street", "Spot", "Decisions", "Mistakes", "Lost, bb"],
        [
            [it["street"], it["kind"], it["decisions"], it["disagreements"], _loss(it)]
            for it in found["kinds"]
        ],
        text=2,
    )
    notes = list(dict.fromkeys(spot["assumption"] for spot in found["spots"]))
    for spot in found["spots"]:
        lines = _spot_lines(spot, notes.index(spot["assumption"]) + 1)
        results.print("\n" + "\n".join(map(printable, lines)))
    if notes:
        results.print("\nValues are in big blinds above folding, and ~ marks an estimate.")
    for number, note in enumerate(notes, 1):
        results.print(textwrap.fill(f"[{number}] {note}", _WIDTH, subsequent_indent="    "))


def _loss(item: Mapping[str, Any]) -> str:
    loss = item["ev_loss_bb"]
    return "" if loss is None else f"{'~' * item['estimate']}{loss:,.1f}"


def _spot_lines(spot: Mapping[str, Any], note: int) -> list[str]:
    mark, options = "~" * spot["estimate"], spot["options"]
    shown = [None if it["ev_bb"] is None else round(it["ev_bb"], 2) for it in options]
    board, loss = f" on {spot['board']}" if spot["board"] else "", ""
    if spot["ev_loss_bb"] is not None:  # from the figures as they are printed, so that it adds up
        best, played = ([it[key] for it in options].index(True) for key in ("preferred", "played"))
        loss = f", {mark}{(shown[best] or 0) - (shown[played] or 0):,.2f} bb lost"
    place = f"Hand {spot['hand']}, step {spot['step']}: {spot['position']} with {spot['hole']}"
    lines = [f"{place}{board}, pot {spot['pot_bb']:,.1f} bb{loss} [{note}]"]
    lines += _wrapped(spot["line"])
    width = max(len(option["action"]) for option in options)
    for option, ev in zip(options, shown, strict=True):
        worth = "" if ev is None else f"{mark}{ev:+z,.2f}"
        role = "<- played" if option["played"] else "<- advised" * option["preferred"]
        row = f"    {option['action']:{width}} {option['probability']:4.0%} {worth:>8}  {role}"
        lines.append(row.rstrip())
    return lines + _wrapped(spot["reason"])


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="  ")
