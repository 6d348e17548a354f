"""A poker bot that comes trained and adapts to its opponent. These names are the public API."""

from games.cards import format_cards, parse_cards
from games.notation.gamefile import load_game
from games.policy import Context, Decision, Policy, Strategy
from games.record import HandRecord
from games.rules.actions import CALL, FOLD, Action, raise_to
from games.rules.betting import Betting
from games.rules.game import Game
from games.strength.equity import equity
from games.support.errors import BadInput, RegretlessError
from games.support.product import VERSION as _VERSION
from games.view import View
from policies.registry import load_policy

__version__ = _VERSION

__all__ = [
    "CALL",
    "FOLD",
    "Action",
    "BadInput",
    "Betting",
    "Context",
    "Decision",
    "Game",
    "HandRecord",
    "Policy",
    "RegretlessError",
    "Strategy",
    "View",
    "equity",
    "format_cards",
    "load_game",
    "load_policy",
    "parse_cards",
    "raise_to",
]
