"""ACPC dealer logs: `STATE:number:betting:cards:results:names`.

The format has no place for the game, rake or dates. We write those in comments, which other
readers skip: the game holds until the next one, and the rest is about the next hand alone.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

from regretless.games.cards import parse_cards
from regretless.games.notation.betting import parse_betting
from regretless.games.notation.json_hands import (
    add_extras,
    board_is_whole,
    check_hand,
    check_names,
    extras_to_json,
    game_from_json,
    game_to_json,
)
from regretless.games.notation.states import format_state_line, parse_card_field
from regretless.games.record import HandRecord
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import UNLIMITED_STACK, Game
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, LIMIT, SIX_MAX, holdem
from regretless.games.support.errors import BadInput
from regretless.games.support.fields import checked, list_of
from regretless.games.support.text import quoted
from regretless.replays.formats.jsonl import parse_json_line
from regretless.replays.formats.parsing import Broken, Lines, Parsed, attempt
from regretless.replays.payouts import check_payout

_OUR_COMMENT = "# regretless-1 "
SIGNATURE = f"STATE:[0-9]+:|{_OUR_COMMENT}"
_MATCH_HEADER = "# name/game/hands/seed"
_STATE = re.compile(r"STATE:([0-9]{1,18}):([^:]*):([^:]*):([-+.|0-9]{1,250}):(.+)")
_NOT_A_HAND = re.compile(r"#|//|```|SCORE:|STARTED |FINISHED |FROM |TO |WARNING|ERROR|$")
_TRAILING_COMMENT = re.compile(r"\s(?:#|//)")
_UNWRITABLE = re.compile(r"[:|#/\s\x00-\x1f\x7f-\x9f]")
_BETTINGS_KEPT = 1_024
_SHORT_BETTING = 60
_SAMPLE_HANDS = 200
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
_ONLY_BLINDS_LOST = re.compile(r"STATE:[0-9]+:f*(?:r[0-9]*)?f+:")
_WELL_FORMED = re.compile(r"STATE(?::[^:]*){5}")


class _State(NamedTuple):
    line: int
    text: str
    whole: bool  # whether the line had its newline
    comment: str  # ours, if one came just above
    opens_match: bool


def read(lines: Lines, game: Game | None = None) -> Iterator[Parsed]:
    """Each match in the file is of `game`, or of what our comment says, or is worked out."""
    for match in _matches(_states(lines)):
        sample = list(islice(match, _SAMPLE_HANDS))
        reader = _MatchReader(game)
        if guessed := game is None and '"game"' not in sample[0].comment:
            reader.game = _work_out_game([state.text for state in sample])
        for state in chain(sample, match):
            parsed = attempt(state.line, reader.parse, state)
            if isinstance(parsed, Broken) and guessed and _CALLED_ALL_IN.search(state.text):
                parsed = Broken(parsed.line, f"{parsed.reason} (for other stacks, give --stack)")
            yield parsed


def _states(lines: Lines) -> Iterator[_State]:
    comment, opens_match, in_match = "", True, False
    for number, line in lines:
        text = line.strip()
        if text.startswith("STATE:") or (in_match and not _NOT_A_HAND.match(text)):
            yield _State(number, text, line.endswith("\n"), comment, opens_match)
            comment, opens_match, in_match = "", False, True
        elif text.startswith(_OUR_COMMENT):
            comment = text.removeprefix(_OUR_COMMENT)
        elif text.startswith((_MATCH_HEADER, "SCORE:")):
            opens_match, in_match = True, False


def _matches(states: Iterator[_State]) -> Iterator[Iterator[_State]]:
    count = 0

    def match_of(state: _State) -> int:
        nonlocal count
        count += state.opens_match
        return count

    return (match for _, match in groupby(states, match_of))


class _MatchReader:
    def __init__(self, game: Game | None) -> None:
        self.game = game
        self._names: tuple[str, ...] = ()
        self._recall = lru_cache(maxsize=_BETTINGS_KEPT)(parse_betting)

    def parse(self, state: _State) -> HandRecord:
        stated = parse_json_line(state.comment) if state.comment else {}
        checked(stated, dict, "the regretless comment above this hand")
        if "game" in stated:
            self.game = None  # if this one is damaged, the one before must not stand in for it
            self.game = game_from_json(stated["game"])
        if self.game is None:
            raise BadInput("the log does not say which game this is: give --game")
        hand = parse_state(state.text, self.game, stated, self._betting)
        if not state.whole and self._ends_in_half_a_name(hand.names):
            raise BadInput("the line is cut off")
        self._names = hand.names
        return hand

    def _betting(self, game: Game, text: str) -> Betting:
        """Players repeat themselves, and the same betting needs playing only once."""
        return self._recall(game, text) if len(text) < _SHORT_BETTING else parse_betting(game, text)

    def _ends_in_half_a_name(self, names: tuple[str, ...]) -> bool:
        return any(name.startswith(names[-1]) for name in {*self._names} - {*names})


def parse_state(
    text: str,
    game: Game,
    stated: dict[str, Any] | None = None,
    play: Callable[[Game, str], Betting] = parse_betting,
) -> HandRecord:
    """Play one `STATE` line through the rules, and check its payout."""
    fields = _STATE.fullmatch(_TRAILING_COMMENT.split(text, 1)[0].rstrip())
    if fields is None:
        raise BadInput(f"{quoted(text)} is not STATE:number:betting:cards:results:names")
    number, actions, cards, results, players = fields.groups()
    betting = play(game, actions)
    if not betting.finished:
        raise BadInput("the hand stops before its betting is over")
    if stated and stated.get("short_board"):  # checked below, with the rest of our comment
        slots, _, streets = cards.partition("/")
        holes, board = (
            tuple(map(parse_cards, slots.split("|"))),
            parse_cards(streets.replace("/", "")),
        )
    else:
        holes, board = parse_card_field(betting, cards)
    try:
        net = tuple([float(it) if "." in it else int(it) for it in results.split("|")])
    except ValueError:
        raise BadInput(f"the results {quoted(results)} are not numbers") from None
    names = tuple(players.split("|"))
    if not len(names) == len(net) == game.players or not all(names):
        raise BadInput(f"the line must have {game.players} results and {game.players} names")
    check_names(names)
    hand = HandRecord(int(number), names, betting, holes, board, net)
    if stated:
        hand.names = list_of(stated, "names", str, ()) or names
        add_extras(hand, stated)
        check_hand(hand)
    return check_payout(hand)


def _work_out_game(lines: Sequence[str]) -> Game:
    """The standard game that `lines` fit, but for some damaged ones. Where in doubt, ask."""
    lines = list(filter(_WELL_FORMED.match, lines))
    best, misfits = HUNL, _misfits(lines, HUNL)
    for game in _STANDARD_GAMES[1:]:
        if misfits and len(others := _misfits(lines, game)) < len(misfits):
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


def _misfits(lines: Sequence[str], game: Game) -> dict[str, str]:
    reasons = {}
    for line in lines:
        try:
            parse_state(line, game)
        except BadInput as error:
            reasons[line] = str(error)
    return reasons


def _other_depth(lines: Sequence[str], game: Game) -> float | None:
    all_ins = Counter(int(found[1]) for line in lines if (found := _CALLED_ALL_IN.search(line)))
    if game.limit or not all_ins or game.stacks[0] in all_ins:
        return None
    [(stack, times)] = all_ins.most_common(1)
    return stack / game.big_blind if times > 1 else None


class AcpcText(NamedTuple):
    """One hand as it is written, but for the choice of whether to repeat its game."""

    game: dict[str, Any]
    extras: dict[str, Any]
    state: str

    def after(self, previous: "AcpcText | None") -> str:
        same_game = previous is not None and previous.game == self.game
        stated = self.extras if same_game else {"game": self.game, **self.extras}
        comment = f"{_OUR_COMMENT}{json.dumps(stated, separators=(',', ':'))}\n" if stated else ""
        return f"{comment}{self.state}\n"


def acpc_text(hand: HandRecord) -> AcpcText:
    names, extras = [_UNWRITABLE.sub("_", name) for name in hand.names], extras_to_json(hand)
    if len({*names} - {""}) < len(names):
        names = [f"{name[:100]}_{position}" for position, name in enumerate(names)]
    if tuple(names) != hand.names:
        extras["names"] = list(hand.names)
    if not board_is_whole(hand):
        extras["short_board"] = True
    state = format_state_line(replace(hand, names=tuple(names)))
    return AcpcText(game_to_json(hand.game), extras, state)
