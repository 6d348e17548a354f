"""The client's side of the ACPC protocol, without I/O: bytes in, turns and finished hands out."""

import re
from collections.abc import Iterator, Sequence

from regretless.adapters.table import HandEnded
from regretless.games.hand import Hand
from regretless.games.notation.betting import format_action
from regretless.games.notation.json_hands import check_names
from regretless.games.notation.states import MatchState, parse_match_state
from regretless.games.record import HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.deals import Deal
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.games.view import View

GREETING = b"VERSION:2.0.0\r\n"
MAX_LINE_BYTES = 16_384  # the reference dealer sends at most 4,095

_CARDS = "(?:[2-9TJQKA][cdhs])*"
_WELL_FORMED = re.compile(
    rf"MATCHSTATE:\d{{1,18}}:\d{{1,18}}:(?:[fc/]|r\d*)*:{_CARDS}(?:\|{_CARDS})+(?:/{_CARDS})*"
)


def seat_names(players: int, ours: str, opponents: Sequence[str] = ()) -> tuple[str, ...]:
    """Names for a wire that has none: ours, then the others clockwise from our left."""
    if len(opponents) >= players:
        raise BadInput(f"{len(opponents)} opponents are named, but the game has {players - 1}")
    unnamed = ["opponent"] if players == 2 else [f"opponent-{at}" for at in range(1, players)]
    names = (ours, *opponents, *unnamed[len(opponents) :])
    if len(set(names)) < players or not all(names):
        raise BadInput(f"each seat needs a name of its own, not {', '.join(map(quoted, names))}")
    check_names(names)
    return names


class AcpcProtocol:
    """The game is never sent, so `game` must be the dealer's. `names` are from `seat_names`.

    >>> from regretless.games.rules.presets import HUNL
    >>> protocol = AcpcProtocol(HUNL, ("us", "them"))
    >>> list(protocol.feed(b"MATCHSTATE:1:0::|Ks"))
    []
    >>> [turn] = protocol.feed(b"Qd\\r\\n")
    >>> protocol.reply(turn.betting.pot_raise(1))
    b'MATCHSTATE:1:0::|KsQd:r300\\r\\n'
    """

    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self.game, self._names = game, tuple(names)
        self.hands_begun = 0
        self._unread = b""
        self._line = ""
        self._state: MatchState | None = None
        self._sent: Action | None = None

    @property
    def in_hand(self) -> bool:
        return self._state is not None and not self._state.betting.finished

    @property
    def in_line(self) -> bool:
        return bool(self._unread.strip())

    def feed(self, data: bytes) -> Iterator[View | HandEnded]:
        """Yield a View whenever we are to act, and each hand as it ends.

        Lines are read one at a time, so a bad one costs none of the hands before it.
        """
        *lines, self._unread = (self._unread + data).split(b"\n")
        for raw in lines:
            _check_length(raw)
            line = raw.decode("ascii", "replace").strip()
            if not line or line[0] in "#;" or line == self._line:
                continue
            state = self._advance(line)
            if state.betting.finished:
                yield HandEnded(self._record(state), state.position)
            elif state.betting.actor == state.position:
                yield state.view(self._names_by_position(state))
        _check_length(self._unread)

    def reply(self, action: Action) -> bytes:
        """The answer to the latest state."""
        self._sent = action
        return f"{self._line}:{format_action(self.game, action)}\r\n".encode("ascii")

    def _advance(self, line: str) -> MatchState:
        try:
            state = parse_match_state(self.game, line)
        except BadInput as error:
            if _WELL_FORMED.fullmatch(line):
                raise _contradiction(line, str(error)) from error
            raise BadInput(f"the dealer sent a malformed state: {error}") from error
        before, sent = self._state, self._sent
        if before is None or before.hand != state.hand:
            if self.in_hand:
                raise _contradiction(line, f"by our rules the hand {quoted(self._line)} goes on")
            self.hands_begun += 1
        elif not self.in_hand:
            raise _contradiction(line, f"by our rules hand {state.hand} was already over")
        elif sent is not None and _action_after(before, state) != sent:
            # It was legal in our game, so the dealer's is another, and our results would be wrong.
            raise _contradiction(line, f"it did not play our action, {sent}")
        self._line, self._state, self._sent = line, state, None
        return state

    def _names_by_position(self, state: MatchState) -> tuple[str, ...]:
        """Seats keep their order round the table, wherever the button is."""
        return self._names[-state.position :] + self._names[: -state.position]

    def _record(self, state: MatchState) -> HandRecord:
        betting = state.betting
        if betting.showdown and not all(state.holes[at] for at in betting.unfolded):
            raise _contradiction(
                self._line, "by our rules this is a showdown, but cards are hidden"
            )
        names = self._names_by_position(state)
        return Hand(betting, Deal(state.holes, state.board), state.hand, names).record()


def _action_after(earlier: MatchState, later: MatchState) -> Action | None:
    return next(iter(later.betting.actions()[len(earlier.betting.actions()) :]), None)


def _check_length(line: bytes) -> None:
    if len(line) > MAX_LINE_BYTES:
        raise BadInput(f"the dealer sent a line of over {MAX_LINE_BYTES:,} bytes")


def _contradiction(line: str, detail: str) -> BadInput:
    return BadInput(
        f"the game contradicts the dealer's message {quoted(line, 100)}: {detail}; "
        "give the dealer's game file with --game"
    )
