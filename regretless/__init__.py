"""A poker bot that comes trained and adapts to its opponent. These names are the public API."""

from regretless.games.cards import format_cards, parse_cards
from regretless.games.notation.gamefile import load_game
from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.record import HandRecord
from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.strength.equity import equity
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.product import VERSION as _VERSION
from regretless.games.view import View
from regretless.policies.registry import load_policy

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
