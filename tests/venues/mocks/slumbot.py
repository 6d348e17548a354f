"""A stand-in for Slumbot's HTTP service."""

import asyncio
import json
import uuid
from contextlib import suppress
from dataclasses import dataclass

from regretless.bot.entries.trial.chipzen_hand import card_names
from regretless.games.hand import Hand
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import Deal, shuffled_deal
from regretless.games.rules.presets import HUNL
from tests.venues.mocks.server import LOOPBACK, Mock, http_response, read_request, spot

USER, PASSWORD = "somebody", "a long password"


@dataclass
class Visit:
    position: int = 0
    hands: int = 0
    total: int = 0
    betting: Betting | None = None
    deal: Deal | None = None
    text: str = ""


class SlumbotMock(Mock):
    environment, deals_on = (), False

    def __init__(self, **options):
        super().__init__(**options)
        self.visits, self.tokens = {}, []
        self.lose_next_answer, self.refusal = False, None

    async def start(self):
        self._server = await asyncio.start_server(self._accept, LOOPBACK, 0)
        self.url = f"http://{LOOPBACK}:{self._server.sockets[0].getsockname()[1]}/slumbot/api/"

    async def stop(self):
        self._server.close()

    async def _accept(self, reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            while True:
                _, _, path, headers = await read_request(reader)
                body = json.loads(await reader.readexactly(int(headers["content-length"])))
                if (response := self._respond(path.removeprefix("/slumbot/api/"), body)) is None:
                    break
                writer.write(http_response(*response))
        writer.close()

    def _respond(self, endpoint, body):
        """None hangs up, before or after the request is carried out."""
        self.received.append({"type": endpoint, **body})
        if endpoint not in ("login", "new_hand", "act"):
            return 404, {}
        if self.refusal:
            return 200, {"error_msg": self.refusal}
        if self.strikes("HTTP 429"):
            return 429, {}, "Retry-After: 2\r\n"
        known = body.get("token") in self.visits and self.visits[body["token"]].hands
        if known and self.strikes("request lost", 0.5):
            return None
        reply = getattr(self, f"on_{endpoint}")(body)
        if (
            known
            and endpoint == "act"
            and (self.lose_next_answer or self.strikes("reply lost", 0.5))
        ):
            self.lose_next_answer, self.lost_at = False, len(self.received) - 1
            return self.rng.choice((None, (502, "Bad Gateway")))
        if "winnings" in reply and self.strikes("restarts", 0.3):
            self.visits.clear()
        elif "error_msg" not in reply and self.strikes("new token"):
            reply["token"] = self._token_for(self.visits[reply["token"]])
        return 200, reply

    def _token_for(self, visit):
        self.visits = {token: it for token, it in self.visits.items() if it is not visit}
        self.tokens.append(str(uuid.uuid4()))
        self.visits[self.tokens[-1]] = visit
        return self.tokens[-1]

    def on_login(self, body):
        if body != {"username": USER, "password": PASSWORD}:
            return {"error_msg": f"no such login: {body}"}
        return {"token": self._token_for(Visit())}

    def on_new_hand(self, body):
        token = body.get("token") or self._token_for(Visit())
        if (visit := self.visits.get(token)) is None:
            return {"error_msg": f"unknown token {token}"}
        if visit.betting and not visit.betting.finished:  # walking away loses what was put in
            self._pay(visit, -visit.betting.put[visit.position])
        visit.betting, visit.deal = Betting(HUNL), shuffled_deal(HUNL, self.rng)
        visit.position, visit.text = 1 - visit.position, ""
        return self._play_on(visit, token)

    def on_act(self, body):
        visit, word = self.visits.get(body["token"]), body["incr"]
        action = visit and not visit.betting.finished and self._action(visit.betting, word)
        if self.reject_next or not action:
            self.reject_next = max(self.reject_next - 1, 0)
            self.complaints.append(f"rejected {word}")
            return {"error_msg": f"Illegal action with {body['token']}"}
        self._apply(visit, action)
        return self._play_on(visit, body["token"])

    def _action(self, betting, word):
        if word.startswith("b"):
            action = raise_to(betting.round_base + int(word[1:]))
            return betting.allows(action) and action
        return ({"c": CALL, "f": FOLD} if betting.to_call else {"k": CALL}).get(word)

    def _apply(self, visit, action):
        before = visit.betting
        visit.betting = before.after(action)
        if action.kind == "r":
            visit.text += f"b{action.to - before.round_base}"
        else:
            visit.text += action.kind if before.to_call else "k"
        visit.text += "/" * (visit.betting.round - before.round)

    def _pay(self, visit, won):
        visit.hands, visit.total, self.net = visit.hands + 1, visit.total + won, self.net + won

    def _play_on(self, visit, token):
        position, old = visit.position, visit.text
        while visit.betting.actor == 1 - position:
            self._apply(visit, self.house_action(visit.betting))
        view = Hand(visit.betting, visit.deal, 0, ()).view(position)
        text = visit.text.rstrip("/") if self.strikes("no last slash", 10) else visit.text
        reply = {"old_action": old, "action": text, "client_pos": position, "token": token}
        reply |= {"hole_cards": card_names(view.hole), "board": card_names(view.board)}
        if not visit.betting.finished:
            self.spots.add(spot(view))
            return reply
        record = Hand(visit.betting, visit.deal, 0, ("", "")).record()
        self._pay(visit, won := int(record.net[position]))
        self.hands[len(self.hands)] = record, position, self.net
        reply |= {"winnings": won, "bot_hole_cards": card_names(visit.deal.holes[1 - position])}
        return reply | {"session_num_hands": visit.hands, "session_total": visit.total}
