"""Working out which game an ACPC log is of, by playing its first hands under each standard one."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from games.rules.game import UNLIMITED_STACK, Game
from games.rules.presets import HUNL, KUHN, LEDUC, LIMIT, SIX_MAX, holdem
from games.support.errors import BadInput

SAMPLE_HANDS = 200
_THREE_DEEP = (UNLIMITED_STACK,) * 3
_STANDARD_GAMES = (
    HUNL,
    LIMIT,
    SIX_MAX,
    holdem([20_000] * 3, 50, 100, rules="acpc"),
    replace(LIMIT, stacks=_THREE_DEEP, blinds=(5, 10, 0), antes=(), first_player=(2, 0, 0, 0)),
    LEDUC,
    KUHN,
    replace(KUHN, stacks=_THREE_DEEP, blinds=(1, 1, 1), antes=(), ranks=4),
)
_CALLED_ALL_IN = re.compile(r"r([0-9]{1,15})f*c[cf]*//+:")
# So few misfits are taken for damage, not for a sign of another game.
_MISFITS_EXCUSED = 4

Parse = Callable[[str, Game], object]


def work_out_game(lines: Sequence[str], parse: Parse) -> Game:
    """The standard game that `lines` fit. Where there is doubt, ask."""
    best, misfits = HUNL, _misfits(lines, HUNL, parse)
    for game in _STANDARD_GAMES[1:]:
        if misfits and len(others := _misfits(lines, game, parse)) < len(misfits):
            best, misfits = game, others
    if depth := _other_depth(lines, best):
        raise BadInput(
            f"its all-ins show stacks of {depth:g} big blinds, which is not standard: "
            f"give --game and --stack {depth:g}"
        )
    excused = max(min(_MISFITS_EXCUSED, len(lines) - 1), len(lines) // 10)
    if len(misfits) > excused:
        raise BadInput(
            f"its hands fit no standard game, so give --game (as {best.describe()}: {misfits[0]})"
        )
    return best


def _misfits(lines: Sequence[str], game: Game, parse: Parse) -> list[str]:
    reasons = []
    for line in lines:
        try:
            parse(line, game)
        except BadInput as error:
            reasons.append(str(error))
    return reasons


def _other_depth(lines: Sequence[str], game: Game) -> float | None:
    """Most hands fit any stack, so skipping just the all-ins would bias every total."""
    all_ins = Counter(int(found[1]) for line in lines if (found := _CALLED_ALL_IN.search(line)))
    if game.limit or not all_ins or game.stacks[0] in all_ins:
        return None
    [(stack, _)] = all_ins.most_common(1)
    return stack / game.big_blind
