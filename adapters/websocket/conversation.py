"""The client's side of the protocol, without I/O: frames in, events and replies out.

One Conversation outlives its connections. That is what makes a turn or a hand count once,
however often the server repeats it.
"""

import logging

from regretless.adapters.table import Event, HandEnded, Turn
from regretless.adapters.websocket.messages import VERSION, Message, Refusal, decode
from regretless.adapters.websocket.requests import act_message
from regretless.adapters.websocket.turns import view_from_json
from regretless.games.notation.json_hands import hand_from_json
from regretless.games.rules.actions import Action
from regretless.games.support.errors import BadInput
from regretless.games.support.fields import required

log = logging.getLogger(__name__)

_MARGIN_SHARE, _MOST_MARGIN = 0.2, 1.0  # of the clock, left for the network


class Conversation:
    def __init__(self, name: str, hands: int | None = None) -> None:
        self.name, self.table = name, ""
        self.seated = False  # on the present connection
        self.farewell: str | None = None  # why the table ended our stay
        self.timeouts = 0
        self._hands_left = hands
        self._token: str | None = None
        self._last_hand = -1
        self._turn_id: str | None = None
        self._answer: Message | None = None  # to that turn
        self._replies: list[Message] = []

    def hello(self) -> Message:
        """The first message of each connection."""
        self.seated = False
        greeting = {"type": "hello", "protocol": VERSION, "name": self.name}
        if self._token is None:
            return greeting | {"hands": self._hands_left}
        return greeting | {"token": self._token, "after": self._last_hand}

    def forget_seat(self) -> None:
        """The server no longer knows our token, so the next hello asks for a new seat."""
        self._token = self._turn_id = self._answer = None
        self._last_hand = -1

    def feed(self, frame: str | bytes, now: float) -> Event | None:
        """Raises Refusal if we are turned away, and BadInput if the frame makes no sense."""
        try:
            message = decode(frame)
            if message["type"] != "error":
                return self._hear(message, now)
            refusal = Refusal(required(message, "code", str), required(message, "message", str))
        except BadInput as error:
            raise BadInput(f"the table sent a message that makes no sense: {error}") from error
        if not self.seated or refusal.code == "replaced":
            raise refusal
        log.warning("the table refused a message", extra={"reason": str(refusal)})
        return None

    def answer(self, turn: Turn, action: Action) -> None:
        """Reply to a turn, unless it has passed. The answer is kept until the table moves on."""
        if turn.id == self._turn_id:
            self._answer = act_message(turn.id, action)
            if self.seated:
                self._replies.append(self._answer)

    def take_replies(self) -> list[Message]:
        replies, self._replies = self._replies, []
        return replies

    def _hear(self, message: Message, now: float) -> Event | None:
        match message["type"]:
            case "turn":
                return self._hear_turn(message, now)
            case "hand":
                return self._hear_hand(message)
            case "welcome":
                self._token, self.seated = required(message, "token", str), True
                self.table = required(required(message, "table", dict), "name", str)
            case "timeout":
                self.timeouts += 1
                self._turn_id = None
                self._replies.append({"type": "sit_in"})
                log.warning("the table's clock ran out", extra={"table": self.table})
            case "bye":
                self.farewell = required(message, "reason", str)
        return None

    def _hear_turn(self, message: Message, now: float) -> Turn | None:
        turn_id, seconds = required(message, "id", str), required(message, "seconds", float)
        if turn_id == self._turn_id:
            if self._answer is not None:
                self._replies.append(self._answer)
            return None
        if seconds < 0:
            raise BadInput(f"'seconds' is {seconds}")
        view = view_from_json(required(message, "view", dict))
        self._turn_id, self._answer = turn_id, None
        return Turn(view, now + seconds - min(_MARGIN_SHARE * seconds, _MOST_MARGIN), turn_id)

    def _hear_hand(self, message: Message) -> HandEnded | None:
        hand = hand_from_json(required(message, "hand", dict))
        position = required(message, "position", int)
        if not 0 <= position < hand.game.players:
            raise BadInput(f"the hand has no position {position}")
        if hand.number <= self._last_hand:
            return None
        self._last_hand, self._turn_id = hand.number, None
        if self._hands_left is not None:
            self._hands_left = max(self._hands_left - 1, 1)
        return HandEnded(hand.seen_by(position), position)  # a study table shows more
