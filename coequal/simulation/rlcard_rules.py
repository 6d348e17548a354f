"""RLCard's Doudizhu: its move generator and its rule agent, on hands written as strings."""

import importlib
import importlib.util
import sys
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any

from regretless.games.support.errors import RegretlessError, import_extra

PASS = "pass"
ROCKET = "BR"  # RLCard's jokers are B and R
_MOVES_KEPT = 50_000  # one deal's games meet the same spots again and again


@cache
def _engine(part: str) -> Any:
    import_extra("rlcard", "doudizhu")
    try:
        return importlib.import_module(f"rlcard.games.doudizhu.{part}")
    except OSError as error:
        raise RegretlessError(f"RLCard cannot unpack its tables where it lies: {error}") from error


@cache
def rule_agent() -> Any:
    """Importing `rlcard.models` runs pip and needs distutils, so its `__init__` is passed by."""
    _engine("utils")
    package, spec = "rlcard.models", importlib.util.find_spec("rlcard.models")
    assert spec is not None
    bare = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(package, bare)
    try:
        return importlib.import_module(f"{package}.doudizhu_rule_models").DouDizhuRuleAgentV1()
    finally:
        if sys.modules[package] is bare:
            del sys.modules[package]


def hand_strength(hand: str) -> int:
    """Points for aces, twos, jokers and bombs."""
    return int(_engine("utils").get_landlord_score(hand))


@lru_cache(maxsize=_MOVES_KEPT)
def leads(hand: str) -> tuple[str, ...]:
    """Sorted, since RLCard gives a set, whose order differs from process to process."""
    return tuple(sorted(_engine("judger").DoudizhuJudger.playable_cards_from_hand(hand)))


@lru_cache(maxsize=_MOVES_KEPT)
def replies(hand: str, target: str) -> tuple[str, ...]:
    """A pass, and whatever beats `target`."""
    player = SimpleNamespace(current_hand=[_card(rank) for rank in hand])
    return tuple(_engine("utils").get_gt_cards(player, SimpleNamespace(played_cards=target)))


@cache
def _card(rank: str) -> SimpleNamespace:
    return SimpleNamespace(rank=rank)


def is_move(cards: str | None) -> bool:
    return cards in _engine("utils").CARD_TYPE[2]
