"""Logs for a notebook: hands from any file, and rows that pandas or polars takes as they are."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from regretless.bot.study.verdicts import kind_of_spot
from regretless.games.cards import format_cards
from regretless.games.notation.betting import format_betting
from regretless.games.notation.gamefile import load_game
from regretless.games.notation.pictures import move_of
from regretless.games.positions import position_names, street_name
from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.rules.pots import contested_pot
from regretless.games.strength.equity import adjusted_net
from regretless.replays import reading


def read_hands(
    path: str | Path | Iterable[str | Path], game: str | Game | None = None, strict: bool = False
) -> Iterator[HandRecord]:
    """The hands of logs or folders, in any format. `game` is for ACPC logs of an unusual game.

    A broken hand is skipped with a warning, unless `strict`.
    """
    paths = [Path(it).expanduser() for it in ([path] if isinstance(path, str | Path) else path)]
    return reading.read_hands(paths, None if game is None else load_game(game), strict=strict)


def hand_rows(hands: Iterable[HandRecord]) -> list[dict[str, Any]]:
    """One for each player in each hand."""
    rows = []
    for hand in hands:
        betting, big_blind, adjusted = hand.betting, hand.game.big_blind, adjusted_net(hand)
        rows += [
            _seat(hand, at)
            | {
                "board": format_cards(hand.board),
                "actions": format_betting(betting),
                "showdown": betting.showdown and at in betting.unfolded,
                "pot_bb": contested_pot(betting) / big_blind,
                "net_bb": hand.net[at] / big_blind,
                "all_in_adjusted_bb": adjusted[at] / big_blind,
            }
            for at in range(hand.game.players)
        ]
    return rows


def decision_rows(hands: Iterable[HandRecord]) -> list[dict[str, Any]]:
    """One for each action of each hand."""
    rows = []
    for hand in hands:
        big_blind = hand.game.big_blind
        for step, (view, action) in enumerate(hand.turns()):
            betting, move = view.betting, move_of(view.betting, action)
            facts = {
                "step": step,
                "street": street_name(hand.game, view.round),
                "kind": kind_of_spot(betting),
                "players_left": len(betting.unfolded),
                "board": format_cards(view.board),
                "pot_bb": view.pot / big_blind,
                "to_call_bb": view.to_call / big_blind,
                "action": move.verb,
                "amount_bb": move.amount / big_blind,
                "pot_share": max(action.to - betting.top, 0) / (view.pot + view.to_call),
                "all_in": move.all_in,
            }
            rows.append(_seat(hand, view.position) | facts)
    return rows


def _seat(hand: HandRecord, position: int) -> dict[str, Any]:
    return {
        "hand": hand.number,
        "date": hand.origin.date,
        "seats": hand.game.players,
        "player": hand.names[position],
        "position": position_names(hand.game.players)[position],
        "stack_bb": hand.stacks[position] / hand.game.big_blind,
        "hole": format_cards(hand.holes[position]),
    }
