"""From our action to one that the venue has offered."""

from typing import NamedTuple

from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting


class Reply(NamedTuple):
    name: str  # fold, check, call, raise or all_in
    amount: int | None = None  # of a raise: our total on this street


class Offer(NamedTuple):
    """What the venue allows in one turn. Where our rules disagree with it, it wins."""

    names: frozenset[str]
    least: int = 0  # the bounds of a raise; a short stack's `least` can be above its `most`
    most: int = 0

    def reply(self, betting: Betting, action: Action) -> Reply:
        if action.kind == "f":
            return self.give_up()
        if action.kind == "r":
            if action.to == betting.max_raise and "all_in" in self.names:
                return Reply("all_in")
            if "raise" in self.names and self.most:
                total = action.to - betting.round_base
                return Reply("raise", min(max(total, self.least), self.most))
        return self.stay_in()

    def stay_in(self) -> Reply:
        return self._first_of("check", "call", "all_in")

    def give_up(self) -> Reply:
        return self._first_of("check")

    def instead_of(self, rejected: Reply) -> Reply:
        """The next humbler reply: a call for a raise, and else a check or a fold."""
        if rejected.name in ("raise", "all_in"):
            return self._first_of("check", "call")
        return self.give_up()

    def _first_of(self, *wanted: str) -> Reply:
        return Reply(next((name for name in wanted if name in self.names), "fold"))
