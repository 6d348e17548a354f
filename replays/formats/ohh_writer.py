"""Writing hold'em in Open Hand History: a line for each hand, and a blank line after it."""

import json
from collections.abc import Iterator
from typing import Any

from regretless.games.cards import CARD_NAMES, Cards
from regretless.games.notation.json_hands import extras_to_json, game_to_json
from regretless.games.notation.pictures import move_of
from regretless.games.record import HandRecord
from regretless.games.support.errors import BadInput
from regretless.replays.formats.assembler import nothing_to_decide
from regretless.replays.formats.ohh import STREETS
from regretless.replays.formats.parsing import OUR_FIELD
from regretless.replays.payouts import awards, winnings

_SPECIFICATION = "1.4.6"

Json = dict[str, Any]


def ohh_text(hand: HandRecord) -> str:
    game, origin = hand.game, hand.origin
    if not game.is_holdem:
        raise BadInput(f"Open Hand History cannot hold {game.describe()}: write JSON Lines instead")
    cap = max(game.stacks) if origin.stacks else 0
    data = {
        "spec_version": _SPECIFICATION,
        "site_name": "regretless",
        "network_name": "regretless",
        "internal_version": "1",
        "tournament": False,
        "game_number": origin.id or str(hand.number),
        **({"start_date_utc": f"{origin.date[:19]}Z"} if "T" in origin.date else {}),
        "table_name": origin.table,
        "game_type": "Holdem",
        "bet_limit": {"bet_type": "FL" if game.limit else "NL", "bet_cap": _amount(hand, cap)},
        "table_size": game.players,
        "currency": origin.currency or "Chips",
        "dealer_seat": game.players,
        "small_blind_amount": _amount(hand, game.small_blind),
        "big_blind_amount": _amount(hand, game.big_blind),
        "ante_amount": _amount(hand, min(game.antes)),
        **({"hero_player_id": hand.names.index(origin.hero)} if origin.hero in hand.names else {}),
        "flags": ["Run_It_Twice"] * bool(hand.other_boards) + ["Cap"] * bool(cap),
        "players": [
            {"id": at, "seat": at + 1, "name": name, "starting_stack": _amount(hand, stack)}
            for at, (name, stack) in enumerate(zip(hand.names, hand.stacks, strict=True))
        ],
        "rounds": _rounds(hand),
        "pots": _pots(hand),
        OUR_FIELD: {"number": hand.number, "game": game_to_json(game), **extras_to_json(hand)},
    }
    return json.dumps({"ohh": data}, separators=(",", ":")) + "\n\n"


def _amount(hand: HandRecord, chips: float) -> float:
    amount = chips / hand.origin.chips_per_unit
    return int(amount) if amount == int(amount) else amount


def _names(cards: Cards) -> list[str]:
    return [CARD_NAMES[card] for card in cards]


def _action(hand: HandRecord, at: int, word: str, chips: int = 0, all_in: bool = False) -> Json:
    return {"player_id": at, "action": word, "amount": _amount(hand, chips), "is_allin": all_in}


def _rounds(hand: HandRecord) -> list[Json]:
    betting, sizes = hand.betting, (0, *hand.game.board_size)
    last_bets = betting.previous.round if betting.previous else 0

    def street(board: Cards, at: int) -> Json:
        cards = _names(board[sizes[at] : sizes[at + 1]])
        return {"street": STREETS[at], "cards": cards, "actions": []}

    reached = [at for at in range(betting.round + 1) if at <= last_bets or hand.board[sizes[at] :]]
    rounds = [street(hand.board, at) for at in reached]
    rounds[0]["actions"] += _posts_and_cards(hand)
    for before, action in betting.steps():
        if not (action.kind == "c" and nothing_to_decide(before)):
            verb, chips, all_in = move_of(before, action)
            chips = action.to - before.put[before.actor] if action.kind == "r" else chips
            made = _action(hand, before.actor, verb.capitalize(), chips, all_in)
            rounds[before.round]["actions"].append(made)
    for board in hand.other_boards:
        rounds += [
            street(board, at)
            for at in reached
            if board[: sizes[at + 1]] != hand.board[: sizes[at + 1]]
        ]
    if betting.showdown:
        shows = [
            {"player_id": at, "action": "Mucks Cards" if at in hand.mucked else "Shows Cards"}
            | {"cards": _names(hand.holes[at])}
            for at in betting.unfolded
        ]
        rounds.append({"street": "Showdown", "cards": [], "actions": shows})
    for number, action in enumerate((it for each in rounds for it in each["actions"]), 1):
        action["action_number"] = number
    return [{"id": number} | each for number, each in enumerate(rounds)]


def _posts_and_cards(hand: HandRecord) -> Iterator[Json]:
    game = hand.game
    if hand.bonus:
        yield {"action": "Add to Pot", "amount": _amount(hand, hand.bonus)}
    for at, stack in enumerate(game.stacks):
        if ante := stack - game.all_in[at]:
            yield _action(hand, at, "Post Ante", ante, ante == stack)
    opener, big_blind_posted = game.first_player[0], False
    # By size, and of two big blinds the regular one first: it is the nearer before the opener.
    for at in sorted(
        range(game.players), key=lambda at: (game.blinds[at], (opener - at - 1) % game.players)
    ):
        if not (blind := game.blinds[at]):
            continue
        word = "Post SB" if blind < game.big_blind else "Straddle"
        if blind == game.big_blind:
            word, big_blind_posted = "Post Extra Blind" if big_blind_posted else "Post BB", True
        yield _action(hand, at, word, min(blind, game.all_in[at]), blind >= game.all_in[at])
    for at, hole in enumerate(hand.holes):
        yield {"player_id": at, "action": "Dealt Cards", "cards": _names(hole)}


def _pots(hand: HandRecord) -> list[Json]:
    """The rake is stated for the main pot, which is where most houses take it."""
    won, pots = winnings(hand), []
    for number, (chips, shares) in enumerate(awards(hand)):
        wins = [
            {"player_id": at, "win_amount": _amount(hand, share)} for at, share in shares.items()
        ]
        pots.append({"number": number, "amount": _amount(hand, chips), "player_wins": wins})
    pots[0]["rake"] = _amount(hand, hand.rake)
    pots[0]["player_wins"] += [  # type: ignore[operator]
        {"player_id": at, "win_amount": 0, "cashout_amount": _amount(hand, won[at])}
        for at in hand.cashed_out
    ]
    return pots
