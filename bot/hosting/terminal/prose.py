"""The page's panels as plain text, for the terminal game."""

from collections.abc import Mapping, Sequence
from typing import Any

from regretless.games.cards import format_cards
from regretless.games.notation.pictures import format_money
from regretless.games.record import HandRecord
from regretless.games.support.text import printable


def ending(hand: HandRecord, result: str, decisions: Sequence[Mapping[str, Any]]) -> str:
    """`decisions` are the bots', at a study table."""
    board = [f"Board  [{format_cards(hand.board, ' ')}]"] if hand.board else []
    lines = ["", *board, result]
    for it in decisions:
        reasons = [f"{key} {_short(value)}" for key, value in it["reasons"].items()]
        lines.append(f"{it['name']} held {' '.join(it['cards'])}, {it['street']}:")
        lines += [*map(_option, it["options"]), printable(f"    {', '.join(reasons)}".rstrip())]
    return "\n".join(lines).rstrip()


def total(hands: int, net: float, big_blind: int) -> str:
    chips = format_money(net, signed=True)
    return f"You are {chips} ({net / big_blind:+,.1f} bb) after {_hands(hands)}."


def read(profile: Mapping[str, Any]) -> str:
    if not profile:
        return "The bot has no read on you."
    labels = {"vpip": "VPIP", "pfr": "PFR", "three_bet": "3-bet"}
    figures = [f"{label} {_percent(profile[key], 1)}" for key, label in labels.items()]
    lines = [f"{printable(profile['type'])} after {_hands(profile['hands'] or 0)}"]
    lines[0] += f": {', '.join(figures)}"
    for street, pair in profile["thresholds"].items():
        below, above = _percent(pair["alpha"]), _percent(pair["beta"])
        lines.append(
            f"  {printable(street):8} folds below a win rate of {below}, raises above {above}"
        )
    return "\n".join(lines)


def review(report: Mapping[str, Any]) -> str:
    lines = [
        f"The bot would have played {report['disagreements']:,} of your "
        f"{report['decisions']:,} decisions differently."
    ]
    for spot in report["spots"]:
        loss = f", about {spot['ev_loss_bb']:.1f} bb lost" if spot["ev_loss_bb"] else ""
        cards = " on ".join(filter(None, [spot["hole"], spot["board"]]))
        lines.append(f"Hand {spot['hand']}, {spot['street']}, {cards}{loss}:")
        lines += map(_option, spot["options"])
    return "\n".join(lines)


def _option(option: Mapping[str, Any]) -> str:
    value = "" if option["ev_bb"] is None else f"{option['ev_bb']:+8.1f} bb"
    mark = ">" if option["played"] else " "
    return f"  {mark} {option['action']:24}{option['probability']:5.0%}{value}"


def _hands(count: float) -> str:
    return "1 hand" if count == 1 else f"{count:,.0f} hands"


def _percent(value: float | None, scale: float = 100) -> str:
    return "-" if value is None else f"{value * scale:.0f}%"


def _short(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else str(value)
