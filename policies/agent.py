"""The agent. A decision has three steps: their ranges, the value of each action, and the choice.

It plays the blueprint, and moves toward its best response as far as an opponent's leaks are proven
and their losses pay for the risk.
"""

import math
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.record import HandRecord
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.strength.rules_of_thumb import GROUP_OF_HOLDING, chance_to_improve, count_outs
from regretless.games.strength.tables import tables
from regretless.games.strength.win_rates import win_rates
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput
from regretless.games.support.user_data import profiles_path
from regretless.games.view import View
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.online import OnlineLearner
from regretless.policies.opponents.levels import street_of
from regretless.policies.opponents.profile import STAKE, Profile
from regretless.policies.opponents.reader import Reader, name_of
from regretless.policies.opponents.spots import Spot
from regretless.policies.opponents.store import ProfileStore
from regretless.policies.opponents.types import load_types, shipped_types
from regretless.policies.values import Opponent, action_values, equities, menu

if TYPE_CHECKING:
    from regretless.policies.search.resolver import Read, Resolver

_BOLDNESS = 1.5  # a plain leak is trusted in full until a third of the stake is lost
_MOST_AT_RISK = 2 / 3  # of the budget, in one raise that is not the blueprint's
_TEMPERATURE = 0.01  # pots: actions this close in value are mixed, even against a plain leak
_NOVELTY = 0.02  # the weight, before its value counts, of an action that the blueprint never takes
_CRUMBS = 1e-3  # of the best action's tilt: less is not played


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
        self._resolver: Resolver | None = None
        self._anchored = True  # whether the latest game had a blueprint
        if profiles:
            self.remember_opponents(None if profiles is True else ProfileStore(Path(str(profiles))))

    @property
    def exploit(self) -> float:
        """From 0, exactly the blueprint, to 1, where a proven read takes over."""
        return self._exploit

    @exploit.setter
    def exploit(self, level: float) -> None:
        if not isinstance(level, int | float) or not 0 <= level <= 1:
            raise BadInput(f"exploit must be a number from 0 to 1, not {level!r}")
        self._exploit = float(level)

    def decide(self, view: View, context: Context) -> Decision:
        holding, resolver = np.array([view.game.holdings.index(view.hole)]), self._search(context)
        decision = resolver.decide(view, context, self._read(view)) if resolver else None
        source = "search"
        if decision is None:
            blueprint = self.reader.anchor(view.game)
            mix = blueprint.decide(view, context).probabilities if blueprint else {}
            sound = Strategy(tuple(mix), np.array([list(mix.values())]))
            (actions, [chances]), values = self._respond(view, holding, sound)
            decision = Decision({a: p for a, p in zip(actions, chances.tolist(), strict=True) if p})
            source = "blueprint" if values is None else "read"
            if values is not None:
                decision.evs = dict(zip(actions, values[0].round(2).tolist(), strict=True))
        if self._explains:
            decision.reasons = {
                "source": source,
                **self._reasons(view, holding),
                **decision.reasons,
            }
        return decision

    def strategy(self, view: View, context: Context) -> Strategy:
        holdings, resolver = np.arange(len(view.game.holdings)), self._search(context)
        if resolver and (solved := resolver.strategy(view, context, self._read(view))):
            return solved
        blueprint, nothing = (
            self.reader.anchor(view.game),
            Strategy((), np.empty((len(holdings), 0))),
        )
        sound = blueprint.strategy(view, context) if blueprint else nothing
        return self._respond(view, holdings, sound)[0]

    def _respond(
        self, view: View, holdings: Ints, sound: Strategy
    ) -> tuple[Strategy, Floats | None]:
        """From the blueprint's play to ours, with the values that moved it, if any did."""
        (actions, chances), values, (leak, budget, trust) = sound, None, self._standing(view)
        if trust:
            opponents = self._ranges(view, holdings)

            actions = tuple(dict.fromkeys([*actions, *menu(view.betting)]))
            values = action_values(view, opponents, holdings, actions)

            anchor = np.zeros(values.shape)
            anchor[:, : len(sound.actions)] = chances
            affordable = [it.to <= _MOST_AT_RISK * budget * view.game.big_blind for it in actions]
            chances = choose(anchor, np.where(affordable, values / view.pot, -np.inf), trust, leak)
        if self._learner and self.exploit:
            chances = self._learner.tilt(view, holdings, actions, chances)
        return Strategy(actions, chances), values

    def _profiles(self, view: View) -> dict[int, Profile]:
        others = [at for at in view.betting.unfolded if at != view.position]
        return {at: self.reader.profile(view.game, view.names, at, view.position) for at in others}

    def _ranges(self, view: View, holdings: Ints) -> dict[int, Opponent]:
        return {
            at: Opponent.of(it.model, self.reader.range_of(view, at, it), view, holdings)
            for at, it in self._profiles(view).items()
        }

    def _standing(self, view: View) -> tuple[float, float, float]:
        """Leak, budget and trust, averaged over those still in. With no blueprint, all is read."""
        if not self.reader.anchor(view.game):
            return 1.0, math.inf, 1.0
        street, profiles = street_of(view.game, view.round), self._profiles(view).values()
        each = [(it.leaks.on(street), max(it.budget, 0)) for it in profiles]
        leaks, budgets = zip(*each, strict=True)
        return fmean(leaks), fmean(budgets), fmean([self._trust(*it) for it in each])

    def _trust(self, leak: float, budget: float) -> float:
        """The share of a choice that goes to the read. Strong players differ from us a little."""
        return self.exploit * min(_BOLDNESS * leak**2 * max(budget, 0) / STAKE, 1)

    def _search(self, context: Context) -> "Resolver | None":
        if context.think > 0 and self._resolver is None and self.reader.blueprint:
            from regretless.policies.search.resolver import Resolver

            self._resolver = Resolver(self.blueprint)
        return self._resolver if context.think > 0 else None

    def _read(self, view: View) -> "Read | None":
        from regretless.policies.search.resolver import Read

        profile, *others = self._profiles(view).values()

        def confidence(state: Betting) -> float:
            spot = Spot.of(state)
            trust = self._trust(profile.leaks.on(spot.setting.street), profile.budget)
            return trust * float(profile.model.confidence(state.round, np.array(spot.bet)))

        if others or not self._trust(max(profile.leaks.shares), profile.budget):
            return None
        return Read(profile.model.by_win_rate, confidence, own=_Unsearched(self))

    def _reasons(self, view: View, holding: Ints) -> dict[str, Any]:
        """Of several opponents, they describe the one who has put in most."""
        game, profiles, street = view.game, self._profiles(view), street_of(view.game, view.round)
        them = max(profiles, key=view.betting.put.__getitem__)
        alpha, beta = profiles[them].model.thresholds.alpha_and_beta(street)
        reasons: dict[str, Any] = {
            "opponent": name_of(game, view.names, them, view.position),
            "type": profiles[them].type,
            "alpha": alpha,
            "beta": beta,
            "range_equity": round(float(equities(view, self._ranges(view, holding))[0]), 3),
            "read_weight": round(self._standing(view)[2], 3),
        }
        if reasons["read_weight"] and (read := profiles[them].in_words(street)):
            reasons["read"] = read
        if game.is_holdem and not view.board:
            reasons["group"] = int(GROUP_OF_HOLDING[holding[0]])
        elif game.is_holdem and (to_come := game.board_size[-1] - len(view.board)):
            outs = count_outs(view.hole, view.board)
            reasons |= {"outs": outs, "improve": chance_to_improve(outs, to_come)}
        return reasons

    def observe(self, hand: HandRecord, position: int) -> None:
        self._anchored = self.reader.anchor(hand.game) is not None
        if self._learner and hand.holes[position]:
            self._learner.learn(hand, position)
        self.reader.watch(hand, [at for at in range(hand.game.players) if at != position], position)
        if self.reader.store:
            self.reader.store.save()

    def opponents(self) -> dict[str, dict[str, Any]]:
        known = {}
        for (name, _), profile in list(self.reader.profiles.items()):
            trust = (
                self._trust(max(profile.leaks.shares), profile.budget) if self._anchored else 1.0
            )
            known[name] = profile.summary() | {"read_weight": round(trust, 3)}
        return known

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
        self.reader.blueprint = None


class _Unsearched(Policy):
    """How the agent played the turns that it did not solve."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    def decide(self, view: View, context: Context) -> Decision:
        return self.agent.decide(view, replace(context, think=0))

    def strategy(self, view: View, context: Context) -> Strategy:
        return self.agent.strategy(view, replace(context, think=0))


def choose(anchor: Floats, values: Floats, trust: float, leak: float) -> Floats:
    """[holding, action]: the blueprint, with a share `trust` of it tilted toward value, in pots.

    The smaller the leak, the more of a value is the model's error, and the gentler the tilt.
    """
    tilt = np.exp((values - values.max(axis=1, keepdims=True)) * leak**2 / _TEMPERATURE)
    response = (anchor + _NOVELTY) * np.maximum(tilt - _CRUMBS, 0)
    response *= trust / response.sum(axis=1, keepdims=True)
    return np.asarray((1 - trust) * anchor + response)
