"""One opponent in one match: their profile, our plans against them and what those have earned."""

from typing import Any

from regretless.games.rules.game import Game
from regretless.policies.agent.earnings import Earnings
from regretless.policies.agent.plan import Plan, Shape
from regretless.policies.opponents.doubt import Doubt
from regretless.policies.opponents.profile import Observation, Profile


class Rival:
    def __init__(self, name: str, profile: Profile, game: Game) -> None:
        self.game = game  # of the latest hand
        self.name, self.profile, self.earnings = name, profile, Earnings()
        self.doubt = Doubt(profile.bets_seen, proof=0)
        self._plans: dict[Shape, Plan] = {}

    @property
    def warrant(self) -> float:
        """From 0 to 1: how far the evidence and the earnings support leaving the blueprint."""
        profile, earnings = self.profile, self.earnings
        return max(profile.leaky * earnings.trust, profile.unlike * earnings.proof)

    def plan(self, shape: Shape) -> Plan:
        if shape not in self._plans:
            self._plans[shape] = Plan(self.profile, self.doubt, shape)
        return self._plans[shape]

    def add(self, observation: Observation, in_use: bool) -> None:
        """Learn from a hand. Plans that only serve explanations are kept until they are old."""
        profile = self.profile
        model, changes = profile.model, profile.style_changes
        profile.add(observation)
        if profile.style_changes > changes:
            self.earnings = Earnings()
        if profile.model is not model:
            self.doubt = Doubt(profile.bets_seen, self.earnings.proof)
        self._plans = {
            shape: plan
            for shape, plan in self._plans.items()
            if plan.model is profile.model or (not in_use and profile.hands < 3 * plan.hands + 20)
        }

    def summary(self) -> dict[str, Any]:
        earned = round(self.earnings.per_hand, 2)
        return {**self.profile.summary(), "evidence": self.profile.leaky, "earned": earned}
