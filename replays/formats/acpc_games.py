"""Working out which game an ACPC log is of, by playing its first hands under each standard one."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from regretless.games.rules.game import UNLIMITED_STACK, Game
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, LIMIT, SIX_MAX, holdem
from regretless.games.support.errors import BadInput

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
CALLED_ALL_IN = re.compile(r"r([0-9]{1,15})f*c[cf]*//+:")
_ONLY_BLINDS_LOST = re.compile(r"STATE:[0-9]+:f*(?:r[0-9]*)?f+:")
_WELL_FORMED = re.compile(r"STATE(?::[^:]*){5}")

Parse = Callable[[str, Game], object]


def work_out_game(lines: Sequence[str], parse: Parse) -> Game:
    """The standard game that `lines` fit, but for some damaged ones. Where in doubt, ask."""
    lines = list(filter(_WELL_FORMED.match, lines))
    best, misfits = HUNL, _misfits(lines, HUNL, parse)
    for game in _STANDARD_GAMES[1:]:
        if misfits and len(others := _misfits(lines, game, parse)) < len(misfits):
            best, misfits = game, others
    # Most hands fit any blinds and stacks, so skipping just those that do not would bias totals.
    show_blinds = {*filter(_ONLY_BLINDS_LOST.match, lines)}
    other_blinds = len(show_blinds) > 1 and show_blinds <= misfits.keys()
    if other_blinds or 2 * len(misfits) > len(lines):
        first = next(iter(misfits.values()))
        raise BadInput(
            f"its hands fit no standard game, so give --game (as {best.describe()}: {first})"
        )
    if depth := _other_depth(lines, best):
        raise BadInput(
            f"its all-ins show stacks of {depth:g} big blinds, which is not standard: "
            f"give --game and --stack {depth:g}"
        )
    return best


def _misfits(lines: Sequence[str], game: Game, parse: Parse) -> dict[str, str]:
    reasons = {}
    for line in lines:
        try:
            parse(line, game)
        except BadInput as error:
            reasons[line] = str(error)
    return reasons


def _other_depth(lines: Sequence[str], game: Game) -> float | None:
    all_ins = Counter(int(found[1]) for line in lines if (found := CALLED_ALL_IN.search(line)))
    if game.limit or not all_ins or game.stacks[0] in all_ins:
        return None
    [(stack, times)] = all_ins.most_common(1)
    return stack / game.big_blind if times > 1 else None
