"""The agent. A decision has three steps: their ranges, the value of each action, and the choice.

It plays soundly, by the blueprint or by search, and moves toward its best response as far as an
opponent's leaks are proven and their losses pay for the risk.
"""

import math
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.strength.rules_of_thumb import hand_facts
from regretless.games.strength.tables import tables
from regretless.games.strength.win_rates import win_rates
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput
from regretless.games.support.user_data import profiles_path
from regretless.games.view import View
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.online import OnlineLearner
from regretless.policies.opponents.levels import street_of
from regretless.policies.opponents.profile import MOST_BUDGET, STAKE, Profile
from regretless.policies.opponents.reader import Reader, name_of
from regretless.policies.opponents.store import ProfileStore
from regretless.policies.opponents.types import load_types, shipped_types
from regretless.policies.values import Opponent, action_values, equities, menu

if TYPE_CHECKING:
    from regretless.policies.search.resolver import Resolver

_BOLDNESS = 1.5  # a plain leak is trusted in full until a third of the stake is lost
_MOST_AT_RISK = 2 / 3  # of the budget, in one raise that only the read asks for
_TEMPERATURE = 0.01  # pots: actions this close in value are mixed, even against a plain leak
_NOVELTY = 0.02  # the weight, before its value counts, of an action that sound play never takes
_CRUMBS = 1e-3  # of the best action's tilt: less is not played


class Response:
    """The three steps at one turn, for some holdings of ours."""

    def __init__(self, reader: Reader, exploit: float, view: View, holdings: Ints) -> None:
        self.reader, self.view, self.holdings = reader, view, holdings
        game, us, self.street = view.game, view.position, street_of(view.game, view.round)
        others = [at for at in view.betting.unfolded if at != us]
        self.profiles = {at: reader.profile(game, view.names, at, us) for at in others}

        # Averaged over those still in. Where there is no blueprint, the read is all there is.
        self.leak, self.budget, self.trust = 1.0, math.inf, 1.0
        if reader.anchor(game):
            leaks = [it.leaks.on(self.street) for it in self.profiles.values()]
            budgets = [_budget_of(it, view.knockout) for it in self.profiles.values()]
            self.leak, self.budget = fmean(leaks), fmean(budgets)
            self.trust = exploit * fmean(map(trust_in, leaks, budgets))
        self.needs_sound_play = self.leak * self.trust < 1
        self.at_risk = _MOST_AT_RISK * self.budget * game.big_blind

    @cached_property
    def ranges(self) -> dict[int, Opponent]:
        view = self.view
        return {
            at: Opponent.of(it.model, self.reader.range_of(view, at, it), view, self.holdings)
            for at, it in self.profiles.items()
        }

    def to(self, sound: Strategy) -> tuple[Strategy, Floats]:
        """From sound play to ours, with the values that moved it."""
        view = self.view
        actions = tuple(dict.fromkeys([*sound.actions, *menu(view.betting)]))
        values = action_values(view, self.ranges, self.holdings, actions)
        anchor = np.zeros(values.shape)
        anchor[:, : len(sound.actions)] = sound.probabilities
        pots = np.where([it.to <= self.at_risk for it in actions], values / view.pot, -np.inf)
        return Strategy(actions, choose(anchor, pots, self.trust, self.leak)), values

    def reasons(self) -> dict[str, Any]:
        """Of several opponents, they describe the one who has put in most."""
        view, game = self.view, self.view.game
        them = max(self.profiles, key=view.betting.put.__getitem__)
        profile = self.profiles[them]
        alpha, beta = profile.model.thresholds.alpha_and_beta(self.street)
        reasons = {"opponent": name_of(game, view.names, them, view.position), "type": profile.type}
        equity = round(float(equities(view, self.ranges)[0]), 3)
        read = {"read": words} if self.trust and (words := profile.in_words(self.street)) else {}
        figures = {"alpha": alpha, "beta": beta, "range_equity": equity}
        return reasons | figures | {"read_weight": round(self.trust, 3)} | read | hand_facts(view)


def _budget_of(profile: Profile, knockout: bool) -> float:
    """A knockout can cost only one stack, and is over before a budget could be earned."""
    return MOST_BUDGET if knockout else max(profile.budget, 0)


def trust_in(leak: float, budget: float) -> float:
    """The share of a choice that goes to the read. Sound players too differ from us a little."""
    return min(_BOLDNESS * leak**2 * budget / STAKE, 1)


def choose(anchor: Floats, values: Floats, trust: float, leak: float) -> Floats:
    """[holding, action]: sound play, with a share `trust` of it tilted toward value, in pots.

    The smaller the leak, the more of a value is the model's error, and the gentler the tilt.
    """
    tilt = np.exp((values - values.max(axis=1, keepdims=True)) * (leak**2 / _TEMPERATURE))
    response = (anchor + _NOVELTY) * np.maximum(tilt - _CRUMBS, 0)
    response *= trust / response.sum(axis=1, keepdims=True)
    return np.asarray((1 - trust) * anchor + response)


class Agent(Policy):
    true_strategy = True

    def __init__(
        self,
        blueprint: str | Path | None = None,
        exploit: float = 1.0,
        profiles: str | Path | bool = False,
        types: str | Path | None = None,
        online: bool = False,
        explain: bool = True,
    ) -> None:
        """`profiles` is a store to keep them in, or true for the user's own."""
        for name, value in (("online", online), ("explain", explain)):
            if value not in (True, False):
                raise BadInput(f"{name} must be true or false, not {value!r}")
        self.exploit, self._explains = exploit, explain
        self.blueprint, self._given_a_blueprint = BlueprintPolicy(blueprint), blueprint is not None
        library = shipped_types() if types is None else load_types(Path(str(types)))
        self.reader = Reader(library, self.blueprint, None)
        self._learner = OnlineLearner() if online else None
        self._anchored = True  # whether the latest game had a blueprint,
        self._knockout = False  # and was a knockout
        if profiles:
            self.remember_opponents(None if profiles is True else ProfileStore(Path(str(profiles))))

    @property
    def exploit(self) -> float:
        """From 0, sound play alone, to 1, where a proven read takes over."""
        return self._exploit

    @exploit.setter
    def exploit(self, level: float) -> None:
        if not isinstance(level, int | float) or not 0 <= level <= 1:
            raise BadInput(f"exploit must be a number from 0 to 1, not {level!r}")
        self._exploit = float(level)

    def decide(self, view: View, context: Context) -> Decision:
        holding = np.array([view.game.holdings.index(view.hole)])
        response = Response(self.reader, self.exploit, view, holding)
        decision, self._knockout = Decision({}), view.knockout
        if response.needs_sound_play:
            solved = context.think > 0 and self._resolver.decide(view, context, self._own(view))
            decision = solved or Decision(self.blueprint.decide(view, context).probabilities)
        mix, source = decision.probabilities, "search" if decision.reasons else "blueprint"
        sound = Strategy(tuple(mix), np.array([list(mix.values())]))
        if response.trust:
            sound, [values] = response.to(sound)
            evs = dict(zip(sound.actions, values.round(2).tolist(), strict=True))
            base = {"sound_play": source} if response.needs_sound_play else {}
            source, decision = "read", Decision({}, evs, base)
        actions, [chances] = self._tilted(response, sound)
        decision.probabilities = {a: p for a, p in zip(actions, chances.tolist(), strict=True) if p}
        if self._explains:
            decision.reasons = {"source": source, **response.reasons(), **decision.reasons}
        return decision

    def strategy(self, view: View, context: Context) -> Strategy:
        holdings = np.arange(len(view.game.holdings))
        response = Response(self.reader, self.exploit, view, holdings)
        sound = Strategy((), np.empty((len(holdings), 0)))
        if response.needs_sound_play:
            solved = context.think > 0 and self._resolver.strategy(view, context, self._own(view))
            sound = solved or self.blueprint.strategy(view, context)
        return self._tilted(response, response.to(sound)[0] if response.trust else sound)

    def _tilted(self, response: Response, strategy: Strategy) -> Strategy:
        if self._learner is None or not self.exploit:
            return strategy
        return Strategy(
            strategy.actions, self._learner.tilt(response.view, response.holdings, *strategy)
        )

    @cached_property
    def _resolver(self) -> "Resolver":
        from regretless.policies.search.resolver import Resolver

        return Resolver(self.blueprint)

    def _own(self, view: View) -> Policy | None:
        """A read on anyone dealt in may have moved us, and then search must ask how we played."""
        others = (at for at in range(view.game.players) if at != view.position)
        profiles = (self.reader.profile(view.game, view.names, at, view.position) for at in others)
        moved = any(self._weight_of(it, view.knockout) for it in profiles)
        return self if self._learner or moved else None

    def _weight_of(self, profile: Profile, knockout: bool) -> float:
        return self.exploit * trust_in(max(profile.leaks.shares), _budget_of(profile, knockout))

    def observe(self, hand: HandRecord, position: int) -> None:
        self._anchored = self.reader.anchor(hand.game) is not None
        if self._learner and hand.holes[position]:
            self._learner.learn(hand, position)
        self.reader.watch(hand, [at for at in range(hand.game.players) if at != position], position)
        if self.reader.store:
            self.reader.store.save()

    def opponents(self) -> dict[str, dict[str, Any]]:
        def weight(profile: Profile) -> float:
            return round(self._weight_of(profile, self._knockout), 3) if self._anchored else 1.0

        return {
            name: it.summary() | {"read_weight": weight(it)}
            for (name, _), it in list(self.reader.profiles.items())
        }

    def prepare(self, game: Game) -> None:
        tables()
        self.reader.library.drift(game)
        for size in game.board_size[:2]:
            win_rates(game, game.holdings.deck[:size])
        if self.reader.anchor(game) or (self._given_a_blueprint and game.players == 2):
            self.blueprint.prepare(game)

    def remember_opponents(self, store: ProfileStore | None = None) -> None:
        """Keep profiles between runs, by default in the user's store. The first store stays."""
        self.reader.store = self.reader.store or store or ProfileStore(profiles_path())

    def recall(self, game: Game, name: str) -> None:
        """Fit a stored profile now, which the first decision would otherwise have to do."""
        self.reader.profile(game, [name], 0)

    def close(self) -> None:
        if self.reader.store:
            self.reader.store.close()


class ThresholdsPolicy(Agent):
    """The best response to the model alone, with no blueprint and no budget."""

    def __init__(
        self, profiles: str | Path | bool = False, types: str | Path | None = None
    ) -> None:
        super().__init__(profiles=profiles, types=types)
        self.reader.blueprint, self._anchored = None, False
