"""What a regret trainer is asked to do."""

import hashlib
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.policies.blueprint.cards import (
    CardAbstraction,
    ExactCards,
    HoldemBuckets,
    shipped_buckets,
)
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.blueprint.rows import Rows
from regretless.policies.solving import regret
from regretless.policies.solving.menu import BetMenu, default_menu
from regretless.policies.solving.tree import build_tree
from regretless.policies.training.regrets.table import Layout

Traversal = Literal["ranges", "sampled"]

RULES = {
    "icfr": regret.ICFR,
    "cfr": regret.CFR,
    "cfr+": regret.CFR_PLUS,
    "dcfr": regret.DCFR,
    "mccfr": regret.CFR,
}
# A floor at zero keeps the lucky samples and forgets the unlucky, so sampling does without.
SAMPLED_ICFR = regret.ICFR._replace(floor=-math.inf)
PRUNE_STACKS = 20.0
# At a full table the others act at random this often, or a line that they give up early would
# keep the answer that was learned by then, and they could never find out that it pays.
TREMBLE = 0.005


@dataclass(frozen=True, eq=False)
class Settings:
    method: str
    game: Game
    cards: CardAbstraction
    menu: BetMenu
    traversal: Traversal
    rule: regret.Rule
    regret_power: float  # iteration t's regrets have weight t to this power
    prune: float  # skip an action whose regret is this many stacks below zero; 0 for never
    seed: int
    start: Blueprint | None = None  # a warm start, which also brings the tree

    @classmethod
    def of(
        cls,
        method: str,
        game: Game,
        seed: int = 0,
        *,
        menu: BetMenu | None = None,
        cards: CardAbstraction | None = None,
        traversal: Traversal | None = None,
        prune: float | None = None,
        start: Blueprint | None = None,
        **td_term: float,
    ) -> "Settings":
        """A method's defaults. `td_term` may set ICFR's learning_rate, discount and smoothing."""
        cards = start.cards if start else cards or _default_cards(game)
        exact = isinstance(cards, ExactCards)
        sampled = method == "mccfr" or (method == "icfr" and not exact) or game.players > 2
        traversal = traversal or ("sampled" if sampled else "ranges")
        if game.players > 2 and (traversal == "ranges" or method == "dcfr"):
            raise BadInput(f"whole ranges, which dcfr needs, are for two, not {game.describe()}")
        if traversal == "sampled" and method == "dcfr":
            raise BadInput("dcfr discounts every regret in each iteration: use --traversal ranges")
        if traversal == "ranges" and game.hole_cards > 2:
            raise BadInput("whole ranges take at most two hole cards: use --traversal sampled")
        if td_term and method != "icfr":
            raise BadInput(f"only icfr has a TD term, so {method} takes no {', '.join(td_term)}")
        noisy = method == "icfr" and (traversal == "sampled" or not exact)
        rule = (SAMPLED_ICFR if noisy else RULES[method])._replace(**td_term)
        if prune is None:
            prune = PRUNE_STACKS if noisy and traversal == "sampled" and not exact else 0.0
        menu = menu or default_menu(game)
        return cls(method, game, cards, menu, traversal, rule, float(noisy), prune, seed, start)

    @cached_property
    def layout(self) -> Layout:
        tree = self.start.tree if self.start else build_tree(Betting(self.game), self.menu)
        if not tree.children[0]:
            raise BadInput("the blinds put everyone all-in, so there is nothing to learn")
        return Layout(self.game, tree, self.rows)

    @cached_property
    def rows(self) -> Rows:
        if self.start:
            return self.start.rows
        if self.game.players == 2 or not isinstance(self.cards, HoldemBuckets):
            return Rows(self.cards.counts)
        from regretless.policies.training.regrets.pools import pool_buckets

        return Rows(self.cards.counts, pool_buckets(self.cards))

    @property
    def tremble(self) -> float:
        return TREMBLE if self.game.players > 2 and isinstance(self.cards, HoldemBuckets) else 0.0

    def to_json(self) -> dict[str, Any]:
        rule = {name: it for name, it in self.rule._asdict().items() if math.isfinite(it)}
        cards, pools = self.cards, self.rows.pools
        return {
            "method": self.method,
            "game": self.game.to_json(),
            "cards": cards.artefact.checksum[:16] if isinstance(cards, HoldemBuckets) else "exact",
            "menu": self.start.training.get("menu") if self.start else self.menu.to_json(),
            "traversal": self.traversal,
            "rule": {**rule, "regret_power": self.regret_power},
            "prune": self.prune,
            "seed": self.seed,
            "start": self.start and self.start.training.get("cost"),
            **({} if pools is None else {"pools": hashlib.sha256(pools.data).hexdigest()[:16]}),
        }


def _default_cards(game: Game) -> CardAbstraction:
    if game.is_holdem:
        return shipped_buckets()
    if not game.is_small:
        raise BadInput(
            f"{game.describe()} is too big to train exactly, and only hold'em has card buckets"
        )
    return ExactCards(game)
