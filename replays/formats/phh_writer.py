"""Writing hold'em in the Poker Hand History format."""

import json
import re
from decimal import Decimal
from typing import Any

from regretless.games.cards import format_cards
from regretless.games.notation.json_hands import extras_to_json
from regretless.games.notation.states import format_chips
from regretless.games.record import HandRecord
from regretless.games.rules.betting import Betting
from regretless.games.support.errors import BadInput
from regretless.replays.formats.assembler import nothing_to_decide
from regretless.replays.formats.parsing import OUR_FIELD
from regretless.replays.formats.phh import game_and_unit

_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:T((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d))?", re.ASCII)
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]')


def phh_text(hand: HandRecord) -> str:
    """One hand as a TOML table, without a heading."""
    game, origin = hand.game, hand.origin
    if not game.is_holdem:
        raise BadInput(f"PHH cannot hold {game.describe()}: write ACPC or JSON Lines instead")
    table = _stakes(hand) | {"actions": _actions(hand), "hand": hand.number}
    table |= {key: it for key in ("table", "currency") if (it := getattr(origin, key))}
    table["players"] = list(hand.names)
    ends = [stack + net for stack, net in zip(game.stacks, hand.net, strict=True)]
    table["finishing_stacks"] = [_amount(hand, chips) for chips in ends]
    if ours := _what_phh_lacks(hand, table):
        table[OUR_FIELD] = json.dumps(ours, separators=(",", ":"))
    lines = [f"{key} = {_toml(value)}\n" for key, value in table.items()]
    if date := _DATE.match(origin.date):
        when = {"year": int(date[1]), "month": int(date[2]), "day": int(date[3]), "time": date[4]}
        lines[1:1] = [f"{key} = {value}\n" for key, value in when.items() if value]
    return "".join(lines)


def under_heading(table: str, _: object, place: int) -> str:
    return ("\n" if place > 1 else "") + f"[{place}]\n{table}"


def _amount(hand: HandRecord, chips: float) -> int | Decimal:
    unit = hand.origin.chips_per_unit
    if unit == 1 and chips == int(chips):
        return int(chips)
    return Decimal(format_chips(chips)).scaleb(1 - len(str(unit)))


def _stakes(hand: HandRecord) -> dict[str, Any]:
    game = hand.game
    order = -1 if game.players == 2 else 1  # heads-up, PHH lists the button's first
    last_blind = (game.first_player[0] - 1) % game.players
    # A newcomer's post is negative, so that it does not move the start of the action.
    posts = [-it if at > last_blind and order == 1 else it for at, it in enumerate(game.blinds)]
    if game.limit:
        bets = {"small_bet": game.raise_sizes[0], "big_bet": game.raise_sizes[-1]}
    else:
        bets = {"min_bet": game.big_blind}
    return {
        "variant": "FT" if game.limit else "NT",
        "ante_trimming_status": min(game.antes) == max(game.antes),
        "antes": [_amount(hand, chips) for chips in game.antes[::order]],
        "blinds_or_straddles": [_amount(hand, chips) for chips in posts[::order]],
        **{key: _amount(hand, chips) for key, chips in bets.items()},
        "starting_stacks": [_amount(hand, chips) for chips in game.stacks],
    }


def _actions(hand: HandRecord) -> list[str]:
    game, betting = hand.game, hand.betting
    holes = [format_cards(hole) or "????" for hole in hand.holes]
    actions = [f"d dh p{at + 1} {hole}" for at, hole in enumerate(holes)]
    dealt = 0

    def deal_up_to(street: int) -> None:
        nonlocal dealt
        for earlier in range(dealt, street):
            cards = hand.board[game.board_size[earlier] : game.board_size[earlier + 1]]
            if cards or hand.origin.hides_board:
                unknown = "??" * game.board_cards[earlier + 1]
                actions.append(f"d db {format_cards(cards) or unknown}")
        dealt = street

    for before, action in betting.steps():
        deal_up_to(before.round)
        if action.kind == "r":
            total = _amount(hand, action.to - before.round_base)
            actions.append(f"p{before.actor + 1} cbr {total}")
        elif action.kind == "f" or not _never_asked(before):
            actions.append(f"p{before.actor + 1} {'f' if action.kind == 'f' else 'cc'}")
    if betting.showdown:
        shows = [f"p{at + 1} sm {holes[at]}" for at in betting.unfolded if at not in hand.mucked]
        actions += shows + [f"p{at + 1} sm" for at in hand.mucked]
    deal_up_to(betting.round)
    return actions


def _never_asked(betting: Betting) -> bool:
    """In PHH, a player whose blind already covers every opponent's stack has no turn."""
    game, actor = betting.game, betting.actor
    if betting.round or not nothing_to_decide(betting):
        return False
    return betting.previous is None or sorted(game.all_in)[-2] <= betting.put[actor]


def _what_phh_lacks(hand: HandRecord, table: dict[str, Any]) -> dict[str, Any]:
    implied, _ = game_and_unit(table, {})
    ours = extras_to_json(hand)
    if all(hand.holes[at] for at in hand.betting.unfolded) or not hand.betting.showdown:
        ours.pop("mucked", None)
    else:  # unknown cards would be taken for a muck
        ours["mucked"] = list(hand.mucked)
    if implied != hand.game:
        known = implied.to_json()
        ours["game"] = {key: it for key, it in hand.game.to_json().items() if it != known[key]}
    return ours


def _toml(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, str):
        if "'" not in value and value.isprintable():
            return f"'{value}'"
        return '"' + _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", value) + '"'
    return str(value).lower()
