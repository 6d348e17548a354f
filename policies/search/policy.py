"""The policy `search`: the blueprint and re-solving, with no opponent model."""

from pathlib import Path

from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.rules.actions import Action
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.view import View
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.search.resolver import Resolver


class SearchPolicy(Policy):
    default_think = 0.5  # for a command that was given no --think
    true_strategy = True

    def __init__(self, blueprint: str | Path | None = None, turn: bool = True) -> None:
        """Without `turn`, only the river is searched."""
        if turn not in (True, False):
            raise BadInput(f"turn must be true or false, not {turn!r}")
        self.blueprint = BlueprintPolicy(blueprint)
        self.resolver = Resolver(self.blueprint, turn)

    @property
    def exact_strategy(self) -> bool:
        """`strategy` does equal `decide`, but each line that was not played would cost a solve."""
        return False

    def prepare(self, game: Game) -> None:
        self.blueprint.prepare(game)

    def decide(self, view: View, context: Context) -> Decision:
        return self.resolver.decide(view, context) or self.blueprint.decide(view, context)

    def strategy(self, view: View, context: Context) -> Strategy:
        return self.resolver.strategy(view, context) or self.blueprint.strategy(view, context)

    def review(self, view: View, action: Action, context: Context) -> Decision:
        """As `decide`, with `action` among the options so that it has an EV."""
        return self.resolver.review(view, action, context) or self.blueprint.decide(view, context)
