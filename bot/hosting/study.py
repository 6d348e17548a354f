"""What the house teaches: its read of a player, its bots' reasons, and reviews of play."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from regretless.adapters.websocket.messages import Message
from regretless.bot.study.judge import Judge
from regretless.bot.study.review import review
from regretless.games.cards import CARD_NAMES
from regretless.games.notation.pictures import describe_action
from regretless.games.notation.reasons import RAREST_OPTION, reasons_in_words
from regretless.games.positions import street_name
from regretless.games.record import DecisionNote, HandRecord

_STATISTICS = ("hands", "vpip", "pfr", "three_bet")
_JUDGE_THINK = 0  # somebody is waiting, perhaps for 500 hands
_SPOTS_SHOWN = 10


def shown_to(position: int | None, hand: HandRecord, studied: Sequence[int] = ()) -> HandRecord:
    """The hand as a seat saw it, plus the cards and notes of the bots at `studied`."""
    seen = hand.seen_by(position)
    if not studied:
        return seen
    holes = [hand.holes[at] if at in studied else hole for at, hole in enumerate(seen.holes)]
    steps = hand.betting.steps()
    notes = [note for note in hand.notes if steps[note.step][0].actor in (position, *studied)]
    return replace(seen, holes=tuple(holes), notes=tuple(notes))


def reads_message(name: str, profiles_by_bot: Mapping[str, Mapping[str, Any]]) -> Message:
    reads = [
        {"bot": bot, **read}
        for bot, profiles in profiles_by_bot.items()
        if (read := public_read(profiles.get(name)))
    ]
    return {"type": "reads", "reads": reads}


def public_read(profile: object) -> dict[str, Any]:
    """Only fields that follow from public play: what a read has earned depends on hidden cards."""
    if not isinstance(profile, Mapping):
        return {}
    streets = profile.get("thresholds")
    return {
        "type": str(profile.get("type", "unknown")),
        "leak": leak if isinstance(leak := profile.get("read"), str) else None,
        **{key: _figure(profile.get(key)) for key in _STATISTICS},
        "thresholds": {
            str(street): {key: _figure(pair.get(key)) for key in ("alpha", "beta")}
            for street, pair in (streets.items() if isinstance(streets, Mapping) else ())
            if isinstance(pair, Mapping)
        },
    }


def explain_decisions(hand: HandRecord, studied: Sequence[int]) -> list[dict[str, Any]]:
    """The notes of the bots at `studied`, in words and big blinds."""
    steps = hand.betting.steps()
    return [_explain(hand, it) for it in hand.notes if steps[it.step][0].actor in studied]


def _explain(hand: HandRecord, note: DecisionNote) -> dict[str, Any]:
    before, played = hand.betting.steps()[note.step]
    total = sum(note.probabilities.values())
    options = [
        {
            "action": describe_action(before, action, ending=""),
            "probability": _figure(weight / total),
            "ev_bb": _figure(note.evs[action] / hand.game.big_blind)
            if action in note.evs
            else None,
            "played": action == played,
        }
        for action, weight in sorted(note.probabilities.items(), key=lambda pair: -pair[1])
        if weight / total >= RAREST_OPTION or action == played
    ]
    return {
        "name": hand.names[before.actor],
        "cards": [CARD_NAMES[card] for card in hand.holes[before.actor]],
        "street": street_name(hand.game, before.round),
        "options": options,
        "reason": "It gave no answer in time."
        if note.fallback
        else reasons_in_words(note.reasons, before),
    }


def _figure(value: Any) -> float | None:
    """A number that JSON can hold, or None."""
    try:
        return round(float(value), 3) if abs(value) < 1e18 else None
    except (TypeError, ValueError):
        return None


def review_hands(
    hands: list[HandRecord], player: str, progress: Callable[[int], None] = lambda _: None
) -> dict[str, Any]:
    """The judge is given only what the player saw, so a review can reveal nothing more."""
    return review(hands, player, think=_JUDGE_THINK, top=_SPOTS_SHOWN, progress=progress).to_json()


def judge_hand(hand: HandRecord, player: str) -> list[dict[str, Any]]:
    """The review's verdict on each decision, the sound ones too."""
    return [it.to_json() for it in Judge(think=_JUDGE_THINK).verdicts(hand, player)]
