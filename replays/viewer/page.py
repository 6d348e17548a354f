"""One self-contained page for a log: totals, the winnings graph, a list of hands and the table."""

import base64
import hashlib
import heapq
import html
import json
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path
from string import Template
from typing import Any

from regretless.games.notation.pictures import format_money, stakes_of
from regretless.games.record import HandRecord
from regretless.replays.statistics.totals import CHIPS, Curve, HandResult
from regretless.replays.survey import pot_in_big_blinds
from regretless.replays.viewer.frames import ASSETS, STATIC, Frame, hand_frames

_OWN_FILES = ("lists.js", "search.js", "verdict.js", "replay.js", "replay.css")
_FILES = [*ASSETS.values(), *(STATIC / name for name in _OWN_FILES)]
_SIDES = 50
_PLAYERS_GRAPHED = 6
_PLAYERS_LISTED = 200
_COUNTS = ("hands", "skipped", "may_be_biased", "irregular", "duplicates")


class Page:
    """Gathers a log of any length, keeping its `top` largest pots."""

    def __init__(self, title: str, top: int, player: str | None = None) -> None:
        self._title, self._top, self._player = title, top, player
        self._largest: list[tuple[float, int, HandRecord]] = []
        self._curves: dict[str, Curve] = defaultdict(Curve)
        self._heroes, self._cards_known = Counter[str](), Counter[str]()
        self._count = 0

    def add_result(self, result: HandResult) -> None:
        self._count += 1
        units = result.big_blind, result.chips_per_unit
        for name, net, fair in zip(result.names, result.net, result.adjusted, strict=True):
            self._curves[name].add(
                self._count, *[it / unit for unit in units for it in (net, fair)]
            )

    def add_hand(self, hand: HandRecord) -> None:
        """Follows `add_result` for the same hand."""
        keep = heapq.heappush if len(self._largest) < self._top else heapq.heappushpop
        keep(self._largest, (pot_in_big_blinds(hand), -self._count, hand))
        self._heroes[hand.origin.hero] += 1
        self._cards_known.update(compress(hand.names, hand.holes))

    def html(self, summary: Mapping[str, Any], reviewed: Sequence[HandRecord] = ()) -> str:
        """`summary` is the command's JSON, and `reviewed` the hand of each spot in its review."""
        rows = summary["results"]
        hands = {-place: hand for _, place, hand in self._largest}
        hands |= {hand.place: hand for hand in reviewed}
        played = Counter[str]()
        for row in rows:
            played[row["player"]] += row["hands"]
        # The page takes the side of the player who was dealt to: it is their log.
        side = self._player or max(played, key=lambda it: (self._heroes[it], self._cards_known[it]))
        most_seen = [name for name, _ in played.most_common(_SIDES)]
        regulars = [name for name in most_seen if 10 * played[name] >= self._count]
        in_chips = any(row["blinds_vary"] for row in rows)
        in_chips &= all(row["currency"] == CHIPS for row in rows)
        data = {
            **{key: summary.get(key) for key in _COUNTS},
            "review": summary.get("review"),
            "spot_places": [hand.place for hand in reviewed],
            "results": rows[:_PLAYERS_LISTED],
            "rows": len(rows),
            "side": side,
            "graphed": [] if self._player or self._heroes[side] else regulars[:_PLAYERS_GRAPHED],
            "unit": "chips" if in_chips else "bb",
            "curves": [self._curve(name, in_chips) for name in dict.fromkeys([side, *most_seen])],
            "listed": [_listed(hands[place], place) for place in sorted(hands)],
            "largest": len(self._largest),
        }
        return self_contained(STATIC / "replay.html", _FILES, self._title, data)

    def _curve(self, name: str, in_chips: bool) -> dict[str, Any]:
        points = self._curves[name].points(self._count)
        return {"name": name, "points": [(it[0], *it[3:]) if in_chips else it[:3] for it in points]}


def _listed(hand: HandRecord, place: int) -> dict[str, Any]:
    """`place` counts the log's hands from 1, and so tells apart two of one number."""
    game, origin = hand.game, hand.origin
    frames = hand_frames(hand, hand.names.index(origin.hero) if origin.hero in hand.names else 0)
    for frame in frames:
        del frame["caption"]  # the page writes it from the words
    ante, cap = min(game.antes), max(game.stacks) if origin.stacks else 0
    facts = [
        stakes_of(game, origin),
        ante and f"ante {format_money(ante, origin)}",
        cap and f"cap {format_money(cap, origin)}",
        origin.table,
        origin.date.replace("T", " "),
    ]
    return {
        "place": place,
        "number": str(hand.number),  # too long for JavaScript's numbers
        "facts": [*filter(None, facts)],
        "pot": pot_in_big_blinds(hand),
        "changes": [frames[0], *map(_changes, frames, frames[1:])],
    }


def _changes(before: Frame, after: Frame) -> Frame:
    """What differs, which is a tenth of a frame. `replay.js` puts the frames together again."""

    def differences(old: Frame, new: Frame) -> Frame:
        return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}

    seats = list(map(differences, before["seats"], after["seats"]))
    return differences(before, after) | {"seats": seats}


def self_contained(frame: Path, files: Sequence[Path], title: str, data: Mapping[str, Any]) -> str:
    """The template `frame` with its scripts, styles and data inside it, which fetches nothing."""
    script, style = (
        "\n".join(path.read_text(encoding="utf-8") for path in files if path.suffix == suffix)
        for suffix in (".js", ".css")
    )
    # With no "<" in it, no name can close the element that holds the data.
    text = json.dumps(_compact(data), separators=(",", ":")).replace("<", "\\u003c")
    policy = f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}"
    template = Template(frame.read_text(encoding="utf-8"))
    return template.substitute(
        title=html.escape(title), policy=policy, style=style, data=text, script=script
    )


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _compact(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, 3) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _compact(item) for key, item in value.items()}
    return [_compact(item) for item in value] if isinstance(value, list | tuple) else value
