"""The strategy that a policy really plays, for those who would exploit it."""

from bot.arena.entrants import EXEC_PREFIX, Entrant, entrant_of
from bot.arena.seats import seated
from bot.seat import Seat
from games.policy import Context, Decision, Policy
from games.rules.game import Game
from games.support.errors import BadInput, blaming
from games.view import View
from policies.exact.values import exploitability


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
            return exploitability(player, game), seat.fallbacks
