"""One self-contained page for a log: totals, the winnings graph, a list of hands and the table."""

import base64
import hashlib
import heapq
import html
import json
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any

from regretless.games.cards import CARD_NAMES
from regretless.games.record import HandRecord
from regretless.replays.statistics.totals import Curve, HandResult
from regretless.replays.survey import pot_in_big_blinds
from regretless.replays.viewer.frames import ASSETS, STATIC, Frame, hand_frames

_FILES = [*ASSETS.values(), *(STATIC / it for it in ("lists.js", "replay.js", "replay.css"))]
_PLAYERS_GRAPHED = 6
_PLAYERS_LISTED = 200


class Page:
    """Gathers a log of any length, keeping its `top` largest pots."""

    def __init__(self, title: str, top: int, player: str | None = None) -> None:
        self._title, self._top, self._player = title, top, player
        self._largest: list[tuple[float, int, HandRecord]] = []
        self._curves: dict[str, Curve] = defaultdict(Curve)
        self._chip_curves: dict[str, Curve] = defaultdict(Curve)
        self._count = 0

    def add_result(self, result: HandResult) -> None:
        self._count += 1
        big_blind = result.big_blind
        for name, net, adjusted in zip(result.names, result.net, result.adjusted, strict=True):
            if self._player in (None, name):
                self._curves[name].add(self._count, net / big_blind, adjusted / big_blind)
                self._chip_curves[name].add(self._count, net, adjusted)

    def add_hand(self, hand: HandRecord) -> None:
        """Follows `add_result` for the same hand."""
        keep = heapq.heappush if len(self._largest) < self._top else heapq.heappushpop
        keep(self._largest, (pot_in_big_blinds(hand), -self._count, hand))

    def html(self, summary: Mapping[str, Any], reviewed: Sequence[HandRecord] = ()) -> str:
        """`summary` is the command's JSON, and `reviewed` the hand of each spot in its review."""
        # The page takes the side of the player whose log this seems to be.
        cards_seen = Counter(
            name
            for *_, hand in self._largest
            for name, hole in zip(hand.names, hand.holes, strict=True)
            if hole
        )
        curves = sorted(self._curves.items(), key=lambda it: (-it[1].hands, -cards_seen[it[0]]))
        curves, hero = curves[:_PLAYERS_GRAPHED], curves[0][0]
        varying = {row["player"] for row in summary["results"] if row["blinds_vary"]}
        if in_chips := any(name in varying for name, _ in curves):
            curves = [(name, self._chip_curves[name]) for name, _ in curves]
        in_order = [hand for *_, hand in sorted(self._largest, key=lambda item: -item[1])]
        hands = list({id(hand): hand for hand in [*in_order, *reviewed]}.values())
        index_of = {id(hand): index for index, hand in enumerate(hands)}
        data = {
            **{key: summary.get(key) for key in ("hands", "skipped", "duplicates", "review")},
            "results": summary["results"][:_PLAYERS_LISTED],
            "hero": hero,
            "unit": "chips" if in_chips else "bb",
            "curves": [{"name": name, "points": curve.points()} for name, curve in curves],
            "listed": [_listed(hand, hero) for hand in hands],
            "largest": len(in_order),
            "spot_hands": [index_of[id(hand)] for hand in reviewed],
        }
        return self_contained(STATIC / "replay.html", _FILES, self._title, data)


def _listed(hand: HandRecord, hero: str) -> dict[str, Any]:
    seat = hand.names.index(hero) if hero in hand.names else None
    frames = hand_frames(hand, seat or 0)
    return {
        "number": hand.number,
        "date": hand.origin.date.replace("T", " "),
        "game": hand.game.describe(),
        "pot": pot_in_big_blinds(hand),
        "winner": hand.names[hand.net.index(max(hand.net))],
        "net": None if seat is None else hand.net[seat] / hand.game.big_blind,
        "cards": [] if seat is None else [CARD_NAMES[card] for card in hand.holes[seat]],
        "board": frames[-1]["board"],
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
