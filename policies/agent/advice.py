"""What the read of the opponents says in one spot: the value of each action, and why."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from regretless.games.rules.actions import CALL, FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats, Ints
from regretless.games.view import View
from regretless.policies.agent.heads_up import heads_up_values
from regretless.policies.agent.multiway import multiway_values
from regretless.policies.agent.openings import GROUP_OF_HOLDING, guide, guide_applies
from regretless.policies.agent.outs import chance_to_improve, count_outs
from regretless.policies.agent.rival import Rival
from regretless.policies.opponents.levels import street_of

# Shares of the pot. With several opponents nothing looks ahead, so early bets are kept modest.
_HEADS_UP_SIZES = (0.33, 0.6, 1, 2, 4, 10, 1e9)
_EARLY_SIZES = (0.6, 1)
_LATE_SIZES = (0.5, 1, 2, 4, 1e9)
_SHORT = 4  # pots behind


class Advice(NamedTuple):
    actions: list[Action]
    values: Floats  # [holding, action]: chips above folding now
    best: Ints  # [holding]: an index of `actions`
    equities: Floats  # [holding]: against the opponents' ranges
    source: str


def advise(
    view: View, rivals: Mapping[int, Rival], holdings: Ints, others: Iterable[Action] = ()
) -> Advice:
    """`rivals` are the opponents still in, by position. `others` are valued but not chosen."""
    betting = view.betting
    by_group = guide(betting) if guide_applies(betting) else []
    menu = list(dict.fromkeys([*_menu(betting), *by_group]))
    actions = list(dict.fromkeys([*menu, *others]))
    if len(rivals) == 1:
        [rival] = rivals.values()
        values, equities = heads_up_values(view, rival, holdings, actions)
    else:
        values, equities = multiway_values(view, rivals, holdings, actions)
    if by_group:
        best = np.array([actions.index(it) for it in by_group])[GROUP_OF_HOLDING[holdings] - 1]
        return Advice(actions, values, best, equities, "guide")
    # Among equals, the first: rounding errors must not choose, nor risk chips for nothing.
    choices = values[:, : len(menu)]
    best = (choices >= choices.max(axis=1, keepdims=True) - 1e-4 * view.pot).argmax(axis=1)
    return Advice(actions, values, best, equities, "read")


def _menu(betting: Betting) -> list[Action]:
    sizes: tuple[float, ...] = _HEADS_UP_SIZES
    if len(betting.unfolded) > 2:
        late = betting.round >= max(betting.game.rounds - 2, 1)
        short = betting.behind(betting.actor) < _SHORT * (betting.pot + 2 * betting.to_call)
        sizes = _LATE_SIZES if late or short else _EARLY_SIZES
    return [CALL, *([FOLD] if betting.to_call else []), *map(betting.pot_raise, sizes)]


def reasons_for(view: View, rivals: Mapping[int, Rival], equity: float) -> dict[str, Any]:
    """The reasons for a decision. Of several opponents, they describe the one who put in most."""
    rival = rivals[max(rivals, key=view.betting.put.__getitem__)]
    alpha, beta = rival.profile.model.alpha_and_beta(street_of(view.game, view.round))
    reasons: dict[str, Any] = {"opponent": rival.name, "type": rival.profile.type}
    reasons |= {"alpha": alpha, "beta": beta, "range_equity": round(float(equity), 3)}
    if view.game.is_holdem and not view.board:
        reasons["group"] = int(GROUP_OF_HOLDING[view.game.holdings.index(view.hole)])
    elif view.game.is_holdem and (to_come := view.game.board_size[-1] - len(view.board)):
        outs = count_outs(view.hole, view.board)
        reasons |= {"outs": outs, "improve": chance_to_improve(outs, to_come)}
    return reasons
