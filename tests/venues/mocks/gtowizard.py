"""A stand-in for the GTO Wizard benchmark, with a switch for each point that no source settles."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from regretless.games.cards import format_cards
from regretless.games.hand import Hand
from regretless.games.positions import STREETS
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import Deal, shuffled_deal
from regretless.games.rules.presets import HUNL
from tests.venues.mocks.server import LOOPBACK, Mock, http_response, read_request, spot

KEY = "gtow-key-0123456789abcdef"
GAME = "HUNL 200BB"
QUIRKS = (
    "small blind first",
    "the button is BTN",
    "we are listed second",
    "player_to_act",
    "a free fold",
    "seats at random",
    "illegal is 422",
)


@dataclass
class OpenHand:
    id: int
    position: int
    deal: Deal
    quirks: frozenset
    betting: Betting
    history: list = field(default_factory=list)
    working: bool = False  # on an action whose reply the gateway has given up on


class GtoWizardMock(Mock):
    environment, deals_on = (("GTOWIZARD_API_KEY", KEY),), False

    def __init__(self, cap=20, **options):
        super().__init__(**options)
        self.cap, self.open, self.most_open, self.scores = cap, {}, 0, []
        self.blinds, self.has_results, self.refusal = [100.0, 50.0], True, None
        self.next_faults = []  # for the next actions, whatever the dice say
        self._ids = count(3_000_000)

    async def start(self):
        self._server = await asyncio.start_server(self._accept, LOOPBACK, 0)
        self.url = f"http://{LOOPBACK}:{self._server.sockets[0].getsockname()[1]}"

    async def stop(self):
        self._server.close()

    async def _accept(self, reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            _, method, path, headers = await read_request(reader)
            text = await reader.readexactly(int(headers.get("content-length", 0)))
            response = self._respond(method, path, headers, json.loads(text or "{}"))
            await self.pause(self.rng.random())  # so that replies overtake one another
            writer.write(http_response(*response) if response else b"")
        writer.close()

    def _respond(self, method, path, headers, body):
        """None hangs up."""
        path, _, query = path.partition("?")
        kind = path.rpartition("/")[2]
        self.received.append({"type": kind, "path": path, **body})
        if "python" in headers["user-agent"].lower():
            return 403, "Cloudflare"
        if (given := headers.get("x-api-key")) != KEY:
            return 401, {"detail": f"bad key {given}"}
        if self.strikes("HTTP 429", 0.3):
            return 429, {"detail": "slow down"}, "Retry-After: 2\r\n"
        if method == "POST":
            return self._post(kind, path, body)
        if self.strikes("busy"):
            return 503, {}
        if query != "game_name=HUNL%20200BB":
            return 422, {"detail": "no such game"}
        if path == "/hands/in-progress":
            return 200, [self._frame(hand) for hand in self.open.values()]
        if path == "/results" and self.has_results:
            return 200, {"total_hands": len(self.hands), "chips_won_loss": float(self.net)}
        return 404, {"detail": "Not Found"}

    def _post(self, kind, path, body):
        hand = self.open.get(int(path.split("/")[2])) if kind == "act" else None
        if kind == "act" and (hand is None or hand.working):
            self.complaints.append(f"an action sent twice: {path}")
            return 409, {"detail": "the hand is over"}
        faults = ["busy", "request lost", "reply lost", *(["played late"] if hand else [])]
        fault = next((it for it in faults if self.strikes(it, 0.4)), None)
        if hand and self.next_faults:
            fault = self.next_faults.pop(0)
        if fault == "busy":
            return 503, {}
        if fault == "played late":
            self.spawn(self._act_late(hand, body))
        elif fault != "request lost":
            response = self._act(hand, body) if hand else self.deal(body)
        if fault:
            return self.rng.choice((None, (502, "Bad Gateway"), (504, "Gateway Timeout")))
        return response

    async def _act_late(self, hand, body):
        hand.working = True
        await self.pause(20)
        hand.working = False
        self._act(hand, body)

    def deal(self, body):
        if body != {"game_name": GAME}:
            return 422, {"detail": "no such game"}
        if self.refusal or len(self.open) >= self.cap:
            self.seen["at the cap"] += 1
            return 409, {"detail": self.refusal or "too many hands in progress"}
        quirks = frozenset(it for it in QUIRKS if self.faults and self.rng.random() < 0.5)
        hand_id, deal = next(self._ids), shuffled_deal(HUNL, self.rng)
        position = self.rng.randrange(2) if "seats at random" in quirks else hand_id % 2
        self.open[hand_id] = hand = OpenHand(hand_id, position, deal, quirks, Betting(HUNL))
        self.most_open = max(self.most_open, len(self.open))
        return self._play_on(hand)

    def _act(self, hand, body):
        betting, letter, amount = hand.betting, body["action"], body.get("amount")
        action = {"f": FOLD, "k": CALL, "c": CALL}.get(letter)
        if letter == "b" and type(amount) is int:
            action = raise_to(betting.round_base + amount)
        legal = letter in self._legal(hand) and (letter == "b") == (amount is not None)
        if self.reject_next or not (legal and action and betting.allows(action)):
            self.reject_next = max(self.reject_next - 1, 0)
            self.complaints.append(f"rejected {body}")
            return 422 if "illegal is 422" in hand.quirks else 400, {"detail": f"no, {KEY}"}
        self._apply(hand, action)
        return self._play_on(hand)

    def _legal(self, hand):
        betting = hand.betting
        letters = "fc" if betting.to_call else "fk" if "a free fold" in hand.quirks else "k"
        return [] if betting.finished else [*letters, *"b" * bool(betting.max_raise)]

    def _apply(self, hand, action):
        before, hand.betting = hand.betting, hand.betting.after(action)
        passive = action.kind if before.to_call else "k"
        hand.history.append(f"b{action.to - before.round_base}" if action.kind == "r" else passive)
        hand.history += "_" * (hand.betting.round - before.round)

    def _play_on(self, hand):
        while hand.betting.actor == 1 - hand.position:
            self._apply(hand, self.house_action(hand.betting))
        state = Hand(hand.betting, hand.deal, 0, ("", ""))
        if not state.finished:
            self.spots.add(spot(state.view()))
            return 200, self._frame(hand)
        record = state.record()
        self.settle(str(self.open.pop(hand.id).id), record, hand.position)
        won = float(record.net[hand.position])
        self.scores.append(won / 4 + self.rng.uniform(-50, 50))  # any figure that is not `won`
        frame = self._frame(hand)
        frame["game_state"] |= {"winnings": won, "aivat_score": self.scores[-1]}
        return 200, frame

    def _frame(self, hand):
        betting, ours, quirks, over = (
            hand.betting,
            hand.position,
            hand.quirks,
            hand.betting.finished,
        )
        players = [
            {
                "name": "us" if at == ours else "GTO Wizard",
                "stack": float(betting.behind(at)),
                "position": ("BB", "BTN" if "the button is BTN" in quirks else "SB")[at],
                "hole_cards": format_cards(hand.deal.holes[at]) if over or at == ours else None,
            }
            for at in ((1 - ours, ours) if "we are listed second" in quirks else (ours, 1 - ours))
        ]
        base, legal = betting.round_base, self._legal(hand)
        state = {
            "street": STREETS[betting.round],
            "common_pot": 2.0 * base,
            "total_pot": float(betting.pot),
            "board_cards": format_cards(hand.deal.board[: HUNL.board_size[betting.round]]),
            "players": players,
            "legal_actions": legal,
            "raise_range": None,
            "action_history": list(hand.history),
            "is_hand_over": over,
            "has_gto_wizard_folded": 1 - ours not in betting.unfolded,
            "winnings": None,
            "aivat_score": None,
        }
        if "b" in legal:
            least, most = float(betting.min_raise - base), float(betting.max_raise - base)
            state["raise_range"] = {"min": least, "max": most}
        if "player_to_act" in quirks and not over:
            state["player_to_act"] = "user"
        blinds = sorted(self.blinds) if "small blind first" in quirks else self.blinds
        game = {"game_id": 1, "game_name": GAME, "game_format": "cash", "blinds": blinds}
        game |= {"starting_stack": 20_000.0, "stack_reset_per_hand": True}
        return {"hand_id": hand.id, "game": game, "game_state": state}
