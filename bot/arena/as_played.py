"""The strategy that a policy really plays, for those who would exploit it."""

from regretless.bot.arena.entrants import EXEC_PREFIX, Entrant, entrant_of
from regretless.bot.arena.seats import seated
from regretless.bot.fallbacks import check_fallbacks
from regretless.bot.seat import Seat
from regretless.games.policy import Context, Decision, Policy
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput, blaming
from regretless.games.view import View
from regretless.policies.solving.best_response import exploitability


class AsPlayed(Policy):
    """Asks a seat holding by holding, so that its strategy has its fallbacks in it too."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat

    def decide(self, view: View, context: Context) -> Decision:
        return self._seat.choose(view, context).decision


def target_of(policy: str | Entrant) -> Entrant:
    entrant = entrant_of(policy)
    if entrant.name.startswith(EXEC_PREFIX):
        raise BadInput("exploitability needs a policy's strategy, which an exec: bot cannot give")
    return entrant


def exact_exploitability(policy: str | Entrant, game: Game) -> tuple[float, int]:
    """In chips a hand, and the number of fallbacks met. A learner is taken as it starts."""
    with seated([target_of(policy)], game, seed=0, think=0.0) as (prepared,):
        seat = Seat(prepared.name, prepared.policy, seed=0)
        player = seat.policy if seat.policy.exact_strategy else AsPlayed(seat)
        with blaming(seat.name, "strategy"):
            chips = exploitability(player, game)
    check_fallbacks([seat.fallback_count])
    return chips, seat.fallbacks
