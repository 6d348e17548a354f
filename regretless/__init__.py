"""A poker bot that comes trained and adapts to its opponent. These names are the public API."""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING

# Python started in a clone finds this folder before the installed one. Our packages lie beside it.
if not Path(__file__).with_name("games").exists():
    __path__.append(str(Path(__file__).parent.parent))

from regretless.games.cards import format_cards, parse_cards
from regretless.games.hand import Hand
from regretless.games.notation.gamefile import load_game
from regretless.games.notation.ranges import equity, parse_range
from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.record import HandRecord
from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.product import VERSION as _VERSION
from regretless.games.view import View
from regretless.policies.registry import load_policy

# Imported on first use, so that `import regretless` stays quick. They are not in `__all__`, since
# `import *` must work in a competition entry, which has none of them.
_LATER = {
    "PokerEnv": "bot.study.environment",
    "advise": "bot.study.advice",
    "deal": "bot.dealing",
    "decision_rows": "bot.study.rows",
    "hand_rows": "bot.study.rows",
    "match": "bot.arena.api",
    "read_hands": "bot.study.rows",
    "review": "bot.study.review",
    "solve": "bot.study.solve.solving",
}

if TYPE_CHECKING:
    from regretless.bot.arena.api import match as match
    from regretless.bot.dealing import deal as deal
    from regretless.bot.study.advice import advise as advise
    from regretless.bot.study.environment import PokerEnv as PokerEnv
    from regretless.bot.study.review import review as review
    from regretless.bot.study.rows import decision_rows as decision_rows
    from regretless.bot.study.rows import hand_rows as hand_rows
    from regretless.bot.study.rows import read_hands as read_hands
    from regretless.bot.study.solve.solving import solve as solve
else:

    def __getattr__(name):
        if name not in _LATER:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_LATER[name]}"), name)

    def __dir__():
        return sorted({*globals(), *_LATER} - {"PokerEnv"})  # which needs an extra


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
    "Hand",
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
    "parse_range",
    "raise_to",
]
