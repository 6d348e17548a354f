"""Deep CFR (Brown, Lerer, Gross and Sandholm, 2019), with linear weights and warm starts."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Array, Floats
from regretless.games.support.errors import BadInput
from regretless.games.support.seeds import derive
from regretless.policies.network import encoding
from regretless.policies.network.layout import NetworkLayout, require_two_players
from regretless.policies.network.model import Network
from regretless.policies.network.perceptron import (
    Layers,
    forward,
    layers_from_arrays,
    layers_to_arrays,
    new_layers,
)
from regretless.policies.solving.menu import MENUS, BetMenu
from regretless.policies.solving.tree import build_tree
from regretless.policies.training.deep.buffers import MergingReservoir, Reservoir
from regretless.policies.training.deep.fitting import (
    Batch,
    FitPlan,
    fit,
    regret_loss,
    strategy_loss,
)
from regretless.policies.training.deep.infosets import Infosets
from regretless.policies.training.deep.matching import regret_matching, soft_regret_matching
from regretless.policies.training.deep.model import GameModel
from regretless.policies.training.deep.settings import DeepSettings
from regretless.policies.training.deep.traversal import traverse
from regretless.policies.training.runs import Cost

_DEALS_AT_ONCE = 2000
_ROWS_PER_CALL = 8192
_ROW_PADDING = 16  # batch sizes are multiples of this, as each new size must be compiled
_MAY_CHANGE_ON_RESUMING = ("entropy", "strategy_steps", "learning_rate")


class DeepCfr:
    """A regret network and reservoir for each position, and one reservoir of strategies."""

    def __init__(
        self, game: Game, options: DeepSettings, seed: int, menu: BetMenu = MENUS["fcpa"]
    ) -> None:
        self.options, self.seed, self.menu, self.iterations = options, seed, menu, 0
        tree = build_tree(Betting(require_two_players(game)), menu)
        self.model = GameModel(NetworkLayout(game, tree))
        if self.model.actor[0] < 0:
            raise BadInput("the blinds leave nobody a decision, so there is nothing to learn")
        self.networks = [self._new_network("regrets", position) for position in range(2)]
        self.regrets = [self._new_reservoir() for _ in range(2)]
        self.strategies = self._new_reservoir()
        self.losses = np.zeros(2)

    def _random(self, *labels: int | str) -> np.random.Generator:
        return np.random.default_rng(derive(self.seed, *labels))

    def _new_network(self, *labels: int | str) -> Layers:
        layout, hidden = self.model.layout, self.options.hidden
        return new_layers((layout.features, hidden, hidden, layout.slots), self._random(*labels))

    def _new_reservoir(self) -> Reservoir:
        capacity, slots = self.options.buffer, self.model.layout.slots
        if self.model.numbering is None:
            return Reservoir(capacity, slots)
        return MergingReservoir(capacity, slots, self.model.numbering)

    @property
    def reservoir_bytes(self) -> int:
        """Once they are full. A checkpoint is about as large."""
        return sum(reservoir.bytes for reservoir in (*self.regrets, self.strategies))

    @property
    def settings(self) -> dict[str, Any]:
        options = asdict(self.options).items()
        return {
            "method": "deep-cfr",
            "game": self.model.game.to_json(),
            "menu": self.menu.to_json(),
            "encoding": encoding.VERSION,
            "seed": self.seed,
            **{name: value for name, value in options if name not in _MAY_CHANGE_ON_RESUMING},
        }

    def advance(self, most: int) -> None:
        """One iteration: each player in turn gathers regrets and refits their network."""
        iteration, options = self.iterations + 1, self.options
        plan = FitPlan(options.regret_steps, options.learning_rate)
        for player, reservoir in enumerate(self.regrets):
            rng = self._random("iteration", iteration, player)
            for done in range(0, options.traversals, _DEALS_AT_ONCE):
                deals = self.model.deal(min(options.traversals - done, _DEALS_AT_ONCE), rng)
                regrets, played = traverse(self.model, deals, player, self.current_strategies, rng)
                regrets.targets[:] /= self.model.regret_unit
                reservoir.add(regrets, iteration, rng)
                self.strategies.add(played, iteration, rng)
            if len(reservoir):  # or else this player has never had to act
                self.networks[player], self.losses[player] = fit(
                    regret_loss,
                    self.networks[player],
                    partial(self._draw, reservoir, rng),
                    plan,
                )
        self.iterations = iteration

    def convergence(self) -> dict[str, float]:
        return {"regret_loss": float(self.losses.mean())}

    def current_strategies(self, infosets: Infosets) -> Floats:
        """[infoset, slot]: how this iteration plays."""
        if self.model.numbering is None:
            return self._match_regrets(infosets)
        distinct, rows = self.model.numbering.distinct(infosets)
        return self._match_regrets(distinct).take(rows, axis=0)

    def _match_regrets(self, infosets: Infosets) -> Floats:
        model, legal = self.model, self.model.legal[infosets.nodes]
        regrets = np.zeros(legal.shape)
        for position, network in enumerate(self.networks):
            theirs = np.flatnonzero(model.actor[infosets.nodes] == position)
            for start in range(0, len(theirs), _ROWS_PER_CALL):
                rows = theirs[start : start + _ROWS_PER_CALL]
                regrets[rows] = forward(network, model.features(infosets.at(rows)))
        if self.options.soft_lambda is None:
            return regret_matching(regrets, legal)
        return soft_regret_matching(regrets * model.regret_unit, legal, self.options.soft_lambda)

    def network(self, cost: Cost) -> Network:
        """Fit a new network to the average strategy. Training can go on unchanged afterwards."""
        options, layout = self.options, self.model.layout
        draw = partial(self._draw, self.strategies, self._random("strategy rows"))
        plan = FitPlan(options.strategy_steps, options.learning_rate, options.entropy)
        layers, _ = fit(strategy_loss, self._new_network("strategy"), draw, plan)
        visits = self.strategies.visits(len(layout.tree.actor)) + 1
        rarity = np.log2(visits.max() / visits).round().astype(np.uint8)
        training = {**self.settings, **asdict(options), "cost": asdict(cost)}
        del training["game"]
        return Network(layout, [layers], rarity, [training])

    def _draw(self, reservoir: Reservoir, rng: np.random.Generator, most: int) -> Batch:
        """`most` batches from the reservoir, or just one if that holds all of it."""
        batch = self.options.batch
        (infosets, targets), weights = reservoir.rows(most * batch, rng)
        rows = len(weights)
        if rows > batch:
            order = np.arange(most * batch).reshape(most, batch) % rows
            weights = weights[order]
        else:
            places = np.arange(rows + -rows % _ROW_PADDING)[None]
            order = places % rows
            weights = weights[order] * (places < rows)
        return Batch(
            self.model.features(infosets)[order],
            self.model.legal[infosets.nodes[order]],
            targets[order].astype(np.float32),
            (weights * len(order) / weights.sum()).astype(np.float32),
        )

    def state(self) -> dict[str, Array]:
        arrays = {"losses": self.losses, **self.strategies.to_arrays("strategies")}
        for player, reservoir in enumerate(self.regrets):
            arrays |= reservoir.to_arrays(f"regrets{player}")
            arrays |= layers_to_arrays(self.networks[player], f"network{player}")
        return arrays

    def restore(self, arrays: Mapping[str, Array]) -> None:
        self.losses[:] = arrays["losses"]
        self.strategies.restore(arrays, "strategies")
        for player, reservoir in enumerate(self.regrets):
            reservoir.restore(arrays, f"regrets{player}")
            self.networks[player] = layers_from_arrays(arrays, f"network{player}")
