"""One logged decision, set beside a policy's."""

import math
from typing import Any, NamedTuple

from regretless.games.cards import format_cards
from regretless.games.notation.pictures import describe_action, move_of
from regretless.games.policy import Decision
from regretless.games.positions import position_names, street_name
from regretless.games.record import HandRecord
from regretless.games.rules.actions import FOLD, Action
from regretless.games.view import View

MIXED_IN = 0.002  # below this, a probability is a solver's leftover and not a choice
SAME_SIZE = 2.0  # raises within this factor of each other count as one action
_LOSS_WITHOUT_EVS = 0.1  # of the pot: used only to rank


class Spot(NamedTuple):
    hand: HandRecord
    step: int
    view: View
    played: Action
    decision: Decision

    @property
    def street(self) -> str:
        return street_name(self.view.game, self.view.round)

    @property
    def position(self) -> str:
        return position_names(self.view.game.players)[self.view.position]

    @property
    def mix(self) -> dict[Action, float]:
        total = sum(self.decision.probabilities.values())
        return {action: it / total for action, it in self.decision.probabilities.items() if it}

    @property
    def disagrees(self) -> bool:
        """An action that the policy mixes in is no mistake, whatever its EV seems to be."""
        alike = [it for action, it in self.mix.items() if self._distance(action) <= SAME_SIZE]
        return sum(alike) < MIXED_IN

    @property
    def ev_loss(self) -> float | None:
        """In big blinds, against the policy's own mix. None where the policy gives no EVs."""
        evs = self._evs()
        valued = {action: it for action, it in self.mix.items() if action in evs}
        nearest = min(evs, key=self._distance, default=FOLD)
        if not valued or self._distance(nearest) > SAME_SIZE:
            return None
        mean = sum(it * evs[action] for action, it in valued.items()) / sum(valued.values())
        return max(mean - evs[nearest], 0.0)

    @property
    def severity(self) -> tuple[float, float]:
        pot, loss = self.view.pot / self.view.game.big_blind, self.ev_loss
        return _LOSS_WITHOUT_EVS * pot if loss is None else loss, pot

    def _evs(self) -> dict[Action, float]:
        big_blind, stated = self.view.game.big_blind, self.decision.evs
        evs = {action: float(it) / big_blind for action, it in stated.items() if math.isfinite(it)}
        return {FOLD: 0.0} | evs if evs and (self.view.to_call or self.played == FOLD) else evs

    def _distance(self, action: Action) -> float:
        """The factor between the size of `action` and the size played."""
        if action == self.played:
            return 1.0
        sizes = [it.to - self.view.betting.top for it in (action, self.played)]
        return max(sizes) / min(sizes) if min(sizes) > 0 else math.inf

    def to_json(self) -> dict[str, Any]:
        view, mix, evs, origin = self.view, self.mix, self._evs(), self.hand.origin

        def in_words(action: Action) -> str:
            return describe_action(view.betting, action, origin, ending="")

        options = [
            {
                "action": in_words(action),
                "amount": move_of(view.betting, action).amount,  # in chips, as the words have it
                "probability": float(mix.get(action, 0)),
                "ev_bb": evs.get(action),
                "played": action == self.played,
            }
            for action in sorted({*mix, *evs, self.played}, key=lambda it: (it != FOLD, it.to))
        ]
        return {
            "hand": self.hand.number,
            "step": self.step,
            "street": self.street,
            "position": self.position,
            "hole": format_cards(view.hole),
            "board": format_cards(view.board),
            "pot_bb": view.pot / view.game.big_blind,
            "line": self._line(),
            "played": in_words(self.played),
            "preferred": in_words(max(mix, key=mix.__getitem__)),
            "ev_loss_bb": self.ev_loss,
            "estimate": not self.decision.reasons.get("solved"),
            "options": options,
        }

    def _line(self) -> str:
        """The action so far, street by street, without the early folds."""
        positions = position_names(self.view.game.players)
        streets: list[list[str]] = [[] for _ in range(self.view.round + 1)]
        for before, action in self.view.betting.steps():
            if action != FOLD or before.raises > 1 or before.round:
                act = describe_action(before, action, self.hand.origin)
                streets[before.round].append(f"{positions[before.actor]} {act}")
        return " / ".join(", ".join(acts) for acts in streets if acts)
