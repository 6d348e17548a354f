"""A decision's reasons, in words for a player."""

from collections.abc import Mapping
from typing import Any

from regretless.games.notation.json_hands import plain_values
from regretless.games.rules.actions import CALL
from regretless.games.rules.betting import Betting

RAREST_OPTION = 0.005  # an action taken less often is not worth a row
_SOURCES = {
    "blueprint": "This is its standard strategy.",
    "search": "It solved this spot.",
    "read": "This is the best value against the way it thinks they play.",
}


def reasons_in_words(reasons: Mapping[str, Any], betting: Betting) -> str:
    """What a solver says of its own work is left out. A user's policy is quoted."""
    reasons = plain_values(reasons)
    source = reasons.get("source", "search" if reasons.get("solved") else None)
    if not isinstance(source, str) or source not in _SOURCES:
        said = {key: it for key, it in reasons.items() if isinstance(it, str | int | float)}
        return "; ".join(
            f"{key.replace('_', ' ')}: {round(it, 3) if isinstance(it, float) else it}"
            for key, it in said.items()
        )
    words, weight = [_SOURCES[source]], reasons.get("read_weight")
    if source == "read" and isinstance(weight, float) and 0 < weight < 1:
        sound = "solved play" if reasons.get("sound_play") == "search" else "standard strategy"
        words = [f"This is its {sound}, moved {weight:.0%} of the way to the best value."]
    equity = reasons.get("equity", reasons.get("range_equity"))
    if isinstance(equity, int | float) and 0 <= equity <= 1:
        words.append(f"The hand has {equity:.0%} equity against what they are likely to hold.")
        if owed := betting.to_call:
            most = betting.put[betting.actor] + owed
            beyond_reach = sum(max(put - most, 0) for put in betting.put)
            needed = owed / (betting.pot - beyond_reach + owed)
            more = "" if betting.after(CALL).finished else ", and more if there are bets to come"
            words.append(f"A call needs {needed:.0%}{more}.")
    if outs := reasons.get("outs"):
        words.append(f"It has {outs} out{'' if outs == 1 else 's'}.")
    opponent = reasons.get("opponent", "The opponent")
    if reasons.get("type", "unknown") != "unknown":
        words.append(f"{opponent} plays {reasons['type']}.")
    if read := reasons.get("read"):
        words.append(f"{opponent} {read}.")
    return " ".join(words)
