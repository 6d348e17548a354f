"""The agent, and its thresholds playing alone."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.record import HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.game import Game
from regretless.games.strength.tables import tables
from regretless.games.strength.win_rates import win_rates
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput
from regretless.games.support.user_data import profiles_path
from regretless.games.view import View
from regretless.policies.agent.advice import Advice, advise, reasons_for
from regretless.policies.agent.departure import Stance, depart
from regretless.policies.agent.earnings import steady_result
from regretless.policies.agent.online import OnlineLearner
from regretless.policies.agent.reader import Reader
from regretless.policies.agent.rival import Rival
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.opponents.ranges import ModelledPlayer
from regretless.policies.opponents.store import ProfileStore
from regretless.policies.opponents.types import load_types, shipped_types

if TYPE_CHECKING:
    from regretless.policies.search.resolver import Read, Resolver

_ALL_READ = Stance(lean=0.0, weight=1.0)


class ThresholdsPolicy(Policy):
    """Takes the action of best expected value against its model of each opponent."""

    def __init__(
        self, profiles: str | Path | bool = False, types: str | Path | None = None
    ) -> None:
        """`profiles` is a store to keep them in, or true for the user's own."""
        library = shipped_types() if types is None else load_types(Path(str(types)))
        self.reader = Reader(library, None, None)
        if profiles:
            self.remember_opponents(None if profiles is True else ProfileStore(Path(str(profiles))))

    def remember_opponents(self, store: ProfileStore | None = None) -> None:
        """Keep profiles between runs, by default in the user's store. The first store stays."""
        if self.reader.store is None:
            self.reader.store = store or ProfileStore(profiles_path())

    def recall(self, game: Game, name: str) -> None:
        """Fit a stored profile now, which the first decision would otherwise have to do."""
        self.reader.rival(game, [name], 0)

    def prepare(self, game: Game) -> None:
        tables()
        self.reader.library.drift(game)
        for size in game.board_size[:2]:
            win_rates(game, game.holdings.deck[:size])

    def decide(self, view: View, context: Context) -> Decision:
        rivals = self._rivals(view)
        advice = advise(view, rivals, _own(view))
        played = {advice.actions[advice.best[0]]: 1.0}
        return _explained(played, view, rivals, advice, advice.source, _ALL_READ)

    def strategy(self, view: View, context: Context) -> Strategy:
        advice = advise(view, self._rivals(view), np.arange(len(view.game.holdings)))
        return Strategy(tuple(advice.actions), np.eye(len(advice.actions))[advice.best])

    def observe(self, hand: HandRecord, position: int) -> None:
        if hand.game.players == 2 and hand.holes[position]:
            rival = self.reader.rival(hand.game, hand.names, 1 - position, position)
            result = steady_result(hand, position, rival.profile.model)
            rival.earnings.add(result, self._stance(rival, hand.game).weight)
        self.reader.watch(hand, [at for at in range(hand.game.players) if at != position], position)
        if self.reader.store:
            self.reader.store.save()

    def opponents(self) -> dict[str, dict[str, Any]]:
        rivals = list(self.reader.rivals.values())
        return {it.name: it.summary() | self._stance(it, it.game).to_json() for it in rivals}

    def close(self) -> None:
        if self.reader.store:
            self.reader.store.close()

    def _stance(self, rival: Rival, game: Game) -> Stance:
        return _ALL_READ

    def _rivals(self, view: View) -> dict[int, Rival]:
        others = [at for at in view.betting.unfolded if at != view.position]
        return {at: self.reader.rival(view.game, view.names, at, view.position) for at in others}


class Agent(ThresholdsPolicy):
    """Plays the blueprint, and leaves it for the best expected value as far as a read warrants."""

    def __init__(
        self,
        blueprint: str | Path | None = None,
        exploit: float = 1.0,
        profiles: str | Path | bool = False,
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
        if self._anchored(game) or (self._given_a_blueprint and game.players == 2):
            self.blueprint.prepare(game)

    def read(self, view: View) -> tuple[ModelledPlayer, float]:
        """Heads-up: the model of the opponent, and the weight that it has earned."""
        [rival] = self._rivals(view).values()
        return ModelledPlayer(rival.profile.model), self._stance(rival, view.game).weight

    def decide(self, view: View, context: Context) -> Decision:
        if not self._anchored(view.game):
            return super().decide(view, context)
        rivals, holding = self._rivals(view), _own(view)
        stance = self._stance(rivals[1 - view.position], view.game)
        if context.think > 0 and (solved := self._search().decide(view, context, self._read(view))):
            reasons = reasons_for(view, rivals, advise(view, rivals, holding).equities[0])
            reasons |= {"source": "search", "read_weight": stance.weight, **solved.reasons}
            return Decision(solved.probabilities, solved.evs, reasons)

        sound = self.blueprint.decide(view, context).probabilities
        if not (any(stance) or self._explains or self._tilting):
            return Decision(sound)
        advice = advise(view, rivals, holding, sound)
        anchor = np.array([[sound.get(action, 0.0) for action in advice.actions]])
        chances = self._mix(view, holding, anchor, advice, stance)
        # An untouched blueprint keeps its order too, so that the same action is drawn.
        played = sound if chances is anchor else _played(advice, chances)
        if not self._explains:
            return Decision(played)
        source = "read" if abs(chances - anchor).sum() > 1 else "blueprint"
        return _explained(played, view, rivals, advice, source, stance)

    def strategy(self, view: View, context: Context) -> Strategy:
        if not self._anchored(view.game):
            return super().strategy(view, context)
        if context.think > 0 and (
            solved := self._search().strategy(view, context, self._read(view))
        ):
            return solved
        sound, rivals = self.blueprint.strategy(view, context), self._rivals(view)
        stance = self._stance(rivals[1 - view.position], view.game)
        if not any(stance) and not self._tilting:
            return sound
        holdings = np.arange(len(view.game.holdings))
        advice = advise(view, rivals, holdings, sound.actions)
        anchor = np.column_stack([sound.chance_of(action) for action in advice.actions])
        return Strategy(tuple(advice.actions), self._mix(view, holdings, anchor, advice, stance))

    def observe(self, hand: HandRecord, position: int) -> None:
        if self._learner is not None and hand.holes[position] and self._anchored(hand.game):
            self._learner.learn(hand, position)
        super().observe(hand, position)

    def _anchored(self, game: Game) -> bool:
        return game.players == 2 and self.blueprint.fits(game)

    @property
    def _tilting(self) -> bool:
        return self._learner is not None and self.exploit > 0

    def _stance(self, rival: Rival, game: Game) -> Stance:
        if not self._anchored(game):
            return _ALL_READ
        level = self.exploit
        return Stance(round(level * rival.profile.unlike, 3), round(level * rival.warrant, 3))

    def _mix(
        self, view: View, holdings: Ints, anchor: Floats, advice: Advice, stance: Stance
    ) -> Floats:
        chances = depart(anchor, advice, view.pot, stance)
        if self._learner is not None and self._tilting:
            chances = self._learner.tilt(view, holdings, advice.actions, chances)
        return chances

    def _search(self) -> "Resolver":
        if self._resolver is None:
            from regretless.policies.search.resolver import Resolver

            self._resolver = Resolver(self.blueprint)
        return self._resolver

    def _read(self, view: View) -> "Read | None":
        from regretless.policies.search.resolver import Read

        model, weight = self.read(view)
        return Read(model.by_win_rate, lambda _: weight) if weight else None


def _own(view: View) -> Ints:
    return np.array([view.game.holdings.index(view.hole)])


def _played(advice: Advice, chances: Floats) -> dict[Action, float]:
    pairs = zip(advice.actions, chances[0].tolist(), strict=True)
    return {action: chance for action, chance in pairs if chance}


def _explained(
    played: Mapping[Action, float],
    view: View,
    rivals: dict[int, Rival],
    advice: Advice,
    source: str,
    stance: Stance,
) -> Decision:
    evs = dict(zip(advice.actions, advice.values[0].round(2).tolist(), strict=True))
    reasons = {"source": source, **reasons_for(view, rivals, advice.equities[0])}
    return Decision(played, evs, reasons | stance.to_json())
