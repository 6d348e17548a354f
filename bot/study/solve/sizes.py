"""The bet sizes that a user allows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from regretless.bot.study.lines import share_of_pot
from regretless.bot.study.options import in_order
from regretless.games.rules.actions import CALL, FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.policies.solving.menu import Sizes
from regretless.policies.solving.tree import Menu

BETS, RAISES = "33,75/70/75", "70"
MOST_SIZES, LEAST_PERCENT = 6, 5
_ALL_IN_UP_TO = 1.5  # pots
_LEAST_LEFT = 0.3  # pots: a bet that would leave less behind is an all-in
_ALIKE = 0.1  # a size this near to one that the user names gives way to it


def parse_sizes(sizes: str | Sequence[float], option: str) -> Sizes:
    """Shares of the pot by street, from percentages such as `33,75/70/all-in`."""
    text = sizes if isinstance(sizes, str) else ",".join(map(str, np.ravel(sizes)))
    streets = [street.replace(",", " ").split() for street in text.lower().split("/")]
    if len(streets) > 3 or max(map(len, streets)) > MOST_SIZES:
        raise BadInput(f"{option} takes up to {MOST_SIZES} sizes for each of 3 streets")
    return tuple(tuple(_share(it, option) for it in row if it != "none") for row in streets)


def _share(word: str, option: str) -> float:
    try:
        percent = 1e12 if word in ("all-in", "allin") else float(word.removesuffix("%"))
    except ValueError:
        percent = math.nan
    if not LEAST_PERCENT <= percent <= 1e12:
        wanted = f"a percentage of the pot from {LEAST_PERCENT} up, all-in or none"
        raise BadInput(f"{quoted(word)} in {option} is not {wanted}")
    return percent / 100


@dataclass(frozen=True)
class SizeMenu:
    """Sizes are by street from `first_round`, and the last street's repeat."""

    first_round: int
    bets: Sizes
    raises: Sizes
    named: dict[Betting, set[Action]] = field(default_factory=dict)  # on offer there besides

    def offer(self, betting: Betting, action: Action) -> None:
        self.named.setdefault(betting, set()).add(action)

    def __call__(self, betting: Betting) -> list[Action]:
        named, top = self.named.get(betting, set()), betting.top
        usual = [
            action
            for action in self._raises(betting)
            if not any(abs(action.to - it.to) < _ALIKE * (it.to - top) for it in named)
        ]
        return in_order([*([FOLD] if betting.to_call else []), CALL, *usual, *named])

    def _raises(self, betting: Betting) -> list[Action]:
        by_street = self.raises if betting.raises else self.bets
        shares = by_street[min(betting.round - self.first_round, len(by_street) - 1)]
        if not (betting.max_raise and shares):
            return []
        covered = min(betting.game.all_in[at] for at in betting.unfolded)
        pot, most = betting.pot + betting.to_call, covered - betting.top
        added = [share_of_pot(betting, share).to - betting.top for share in shares]
        added = [most if most - it <= _LEAST_LEFT * (pot + 2 * it) else it for it in added]
        added += [most] * (most <= _ALL_IN_UP_TO * pot)
        return [betting.nearest_raise(betting.top + it) for it in added]


def turns(state: Betting, menu: Menu, last_round: int) -> Iterator[Betting]:
    """Each decision of the tree, up to the end of `last_round`."""
    if not state.finished and state.round <= last_round:
        yield state
        for action in menu(state):
            yield from turns(state.after(action), menu, last_round)
