"""The agent, and its thresholds playing alone."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from games.policy import Context, Decision, Policy, Strategy
from games.record import HandRecord
from games.rules.actions import Action
from games.rules.game import Game
from games.strength.tables import tables
from games.strength.win_rates import win_rates
from games.support.arrays import Floats, Ints
from games.support.errors import BadInput
from games.view import View
from policies.agent.advice import Advice, advise, reasons_for
from policies.agent.earnings import steady_result
from policies.agent.online import OnlineLearner
from policies.agent.reader import Reader
from policies.agent.rival import Rival
from policies.blueprint.policy import BlueprintPolicy
from policies.opponents.ranges import ModelledPlayer
from policies.opponents.store import ProfileStore, default_path
from policies.opponents.types import load_types, shipped_types

if TYPE_CHECKING:
    from policies.search.resolver import Read, Resolver

_CLEAR_GAIN = 0.04  # of the pot: the blueprint is left in full only for this much


class ThresholdsPolicy(Policy):
    """Takes the action of best expected value against its model of each opponent."""

    def __init__(self, profiles: str | Path | None = None, types: str | Path | None = None) -> None:
        library = shipped_types() if types is None else load_types(Path(str(types)))
        self.reader = Reader(library, None, None)
        if profiles is not None and profiles is not False:
            self.remember_opponents(None if profiles is True else Path(str(profiles)))

    def remember_opponents(self, path: Path | None = None) -> None:
        """Keep profiles between runs, by default in the user's store. The first store stays."""
        if self.reader.store is None:
            self.reader.store = ProfileStore(path or default_path())

    def prepare(self, game: Game) -> None:
        tables()
        self.reader.library.drift(game)
        for size in game.board_size[:2]:
            win_rates(game, game.holdings.deck[:size])

    def decide(self, view: View, context: Context) -> Decision:
        rivals = self._rivals(view)
        advice = advise(view, rivals, _own(view))
        chances = np.eye(len(advice.actions))[advice.best]
        return _decision(view, rivals, advice, chances, advice.source, 1.0)

    def strategy(self, view: View, context: Context) -> Strategy:
        advice = advise(view, self._rivals(view), np.arange(len(view.game.holdings)))
        return Strategy(tuple(advice.actions), np.eye(len(advice.actions))[advice.best])

    def observe(self, hand: HandRecord, position: int) -> None:
        self.reader.watch(hand, [at for at in range(hand.game.players) if at != position], position)
        if self.reader.store:
            self.reader.store.save()

    def opponents(self) -> dict[str, dict[str, Any]]:
        return {it.name: it.summary() | {"weight": 1.0} for it in list(self.reader.rivals.values())}

    def close(self) -> None:
        if self.reader.store:
            self.reader.store.close()

    def _rivals(self, view: View) -> dict[int, Rival]:
        others = [at for at in view.betting.unfolded if at != view.position]
        return {at: self.reader.rival(view.game, view.names, at, view.position) for at in others}


class Agent(ThresholdsPolicy):
    """Plays the blueprint, and leaves it for the best expected value as far as a read warrants."""

    def __init__(
        self,
        blueprint: str | Path | None = None,
        exploit: float = 1.0,
        profiles: str | Path | None = None,
        types: str | Path | None = None,
        online: bool = False,
        explain: bool = True,
    ) -> None:
        super().__init__(profiles, types)
        self.exploit = exploit
        for name, value in (("online", online), ("explain", explain)):
            if value not in (True, False):
                raise BadInput(f"{name} must be true or false, not {value!r}")
        self._explains = explain
        self.blueprint = self.reader.blueprint = BlueprintPolicy(blueprint)
        self._given_a_blueprint = blueprint is not None
        self._learner = OnlineLearner() if online else None
        self._resolver: Resolver | None = None
        self._anchored = True

    @property
    def exploit(self) -> float:
        """From 0, exactly the blueprint, to 1, where a proven read takes over."""
        return self._exploit

    @exploit.setter
    def exploit(self, level: float) -> None:
        if not isinstance(level, int | float) or not 0 <= level <= 1:
            raise BadInput(f"exploit must be a number from 0 to 1, not {level!r}")
        self._exploit = float(level)

    def prepare(self, game: Game) -> None:
        super().prepare(game)
        if self.blueprint.fits(game) or (self._given_a_blueprint and game.players == 2):
            self.blueprint.prepare(game)

    def read(self, view: View) -> tuple[Policy, float]:
        """Heads-up: the model of the opponent, and the weight that it has earned."""
        [rival] = self._rivals(view).values()
        return ModelledPlayer(rival.profile.model), self._weight(rival)

    def decide(self, view: View, context: Context) -> Decision:
        if not self.blueprint.fits(view.game):
            return super().decide(view, context)
        rivals, holding = self._rivals(view), _own(view)
        weight = self._weight(*rivals.values())
        if context.think > 0 and (solved := self._search().decide(view, context, self._read(view))):
            equity = advise(view, rivals, holding).equities[0]
            reasons = {
                "source": "search",
                **reasons_for(view, rivals, equity),
                "read_weight": weight,
            }
            return Decision(solved.probabilities, solved.evs, reasons | dict(solved.reasons))

        sound = self.blueprint.decide(view, context).probabilities
        if not (weight or self._explains or self._tilting):
            return Decision(sound)
        advice = advise(view, rivals, holding, sound)
        anchor = np.array([[sound.get(action, 0.0) for action in advice.actions]])
        chances = self._leave(view, holding, anchor, advice, weight)
        if not self._explains and chances is not anchor:
            return Decision(_played(advice, chances))
        source = "read" if abs(chances - anchor).sum() > 1 else "blueprint"
        decision = _decision(view, rivals, advice, chances, source, weight)
        if chances is anchor:
            decision.probabilities = sound  # in its own order too, so that the same action is drawn
        return decision

    def strategy(self, view: View, context: Context) -> Strategy:
        if not self.blueprint.fits(view.game):
            return super().strategy(view, context)
        if context.think > 0 and (
            solved := self._search().strategy(view, context, self._read(view))
        ):
            return solved
        sound, rivals = self.blueprint.strategy(view, context), self._rivals(view)
        weight, holdings = self._weight(*rivals.values()), np.arange(len(view.game.holdings))
        if not weight and not self._tilting:
            return sound
        advice = advise(view, rivals, holdings, sound.actions)
        anchor = np.column_stack([sound.chance_of(action) for action in advice.actions])
        return Strategy(tuple(advice.actions), self._leave(view, holdings, anchor, advice, weight))

    def observe(self, hand: HandRecord, position: int) -> None:
        self._anchored = self.blueprint.fits(hand.game)
        if self._anchored and hand.holes[position]:
            rival = self.reader.rival(hand.game, hand.names, 1 - position, position)
            result = steady_result(hand, position, rival.profile.model)
            rival.earnings.add(result, self._weight(rival))
            if self._learner is not None:
                self._learner.learn(hand, position)
        super().observe(hand, position)

    def opponents(self) -> dict[str, dict[str, Any]]:
        return {
            it.name: it.summary() | {"weight": self._weight(it) if self._anchored else 1.0}
            for it in list(self.reader.rivals.values())
        }

    @property
    def _tilting(self) -> bool:
        return self._learner is not None and self.exploit > 0

    def _weight(self, rival: Rival) -> float:
        return round(self.exploit * rival.warrant, 3)

    def _leave(
        self, view: View, holdings: Ints, anchor: Floats, advice: Advice, weight: float
    ) -> Floats:
        """[holding, action]: the blueprint's chances, of which a share moves to the best action."""
        chances = anchor
        if weight:
            rows = np.arange(len(anchor))
            gain = advice.values[rows, advice.best] - (anchor * advice.values).sum(axis=1)
            moved = weight * (gain / (_CLEAR_GAIN * view.pot)).clip(0, 1)
            chances = anchor * (1 - moved[:, None])
            chances[rows, advice.best] += moved
        if self._learner is not None and self._tilting:
            chances = self._learner.tilt(view, holdings, advice.actions, chances)
        return chances

    def _search(self) -> "Resolver":
        if self._resolver is None:
            from policies.search.resolver import Resolver

            self._resolver = Resolver(self.blueprint)
        return self._resolver

    def _read(self, view: View) -> "Read | None":
        from policies.search.resolver import Read

        model, weight = self.read(view)
        return Read(model, weight) if weight else None


def _own(view: View) -> Ints:
    return np.array([view.game.holdings.index(view.hole)])


def _played(advice: Advice, chances: Floats) -> dict[Action, float]:
    pairs = zip(advice.actions, chances[0].tolist(), strict=True)
    return {action: chance for action, chance in pairs if chance}


def _decision(
    view: View,
    rivals: dict[int, Rival],
    advice: Advice,
    chances: Floats,
    source: str,
    weight: float,
) -> Decision:
    evs = dict(zip(advice.actions, advice.values[0].round(2).tolist(), strict=True))
    reasons = {
        "source": source,
        **reasons_for(view, rivals, advice.equities[0]),
        "read_weight": weight,
    }
    return Decision(_played(advice, chances), evs, reasons)
