"""One hand from the dealer's side, in Chipzen's frames, for rehearsing an entry."""

from collections.abc import Sequence

from regretless.adapters.venues.common.frames import Frame
from regretless.adapters.venues.common.hands import Blinds, clockwise
from regretless.games.cards import CARD_NAMES, Cards
from regretless.games.hand import Hand
from regretless.games.positions import STREETS
from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import Deal
from regretless.games.rules.pots import paid_in
from regretless.games.rules.presets import holdem
from regretless.games.view import View


def card_names(cards: Cards) -> list[str]:
    return [CARD_NAMES[card] for card in cards]


def action_name(betting: Betting, action: Action) -> str:
    if action.kind == "c":
        return "call" if betting.to_call else "check"
    return "fold" if action.kind == "f" else "raise"


class ChipzenHand:
    def __init__(
        self, number: int, stacks: Sequence[int], button: int, stakes: Blinds, deal: Deal
    ) -> None:
        """`stacks` are by seat, with 0 for a seat that is out. `deal` may have spare holdings."""
        self.number, self.stacks, self.button, self.stakes = number, list(stacks), button, stakes
        self.seats = clockwise([seat for seat, stack in enumerate(stacks) if stack], after=button)
        game = holdem([stacks[seat] for seat in self.seats], *stakes)
        deal = Deal(deal.holes[: game.players], deal.board)
        self.state = Hand.start(game, deal, number, [f"bot {seat}" for seat in self.seats])
        blinds, position = stakes.posted_by(self.seats), self.seats.index
        self.history = [
            self._entry(seat, kind, self.betting.put[position(seat)])
            for seat, kind in zip(blinds, ("post_small_blind", "post_big_blind"), strict=True)
        ]
        if stakes.ante:
            antes = {seat: min(stakes.ante, stacks[seat]) for seat in self.seats}
            self.history += [self._entry(seat, "post_ante", ante) for seat, ante in antes.items()]

    @property
    def betting(self) -> Betting:
        return self.state.betting

    @property
    def actor(self) -> int:
        return self.seats[self.betting.actor]

    def view(self, seat: int) -> View:
        return self.state.view(self.seats.index(seat))

    def behind(self) -> list[int]:
        paid = dict(zip(self.seats, paid_in(self.betting), strict=True))
        return [stack - paid.get(seat, 0) for seat, stack in enumerate(self.stacks)]

    def final_stacks(self) -> list[int]:
        net = dict(zip(self.seats, self.state.record().net, strict=True))
        return [stack + int(net.get(seat, 0)) for seat, stack in enumerate(self.stacks)]

    def play(self, action: Action) -> Frame:
        """Returns the `turn_result`."""
        betting = self.betting
        amounts = {"f": 0, "c": betting.to_call, "r": action.to - betting.round_base}
        entry = self._entry(self.actor, action_name(betting, action), amounts[action.kind])
        self.state = self.state.after(action)
        self.history.append(entry)
        return {"type": "turn_result", "seat": entry["seat"], "details": dict(entry)}

    def action_in(self, frame: Frame) -> Action | None:
        """What a `turn_action` asks for, or None if that is not allowed."""
        name, action = frame.get("action"), CALL
        if name == "raise":
            action = raise_to(self.betting.round_base + frame["params"]["amount"])
        elif name == "fold":
            action = FOLD
        return action if name in self.valid_actions() and self.betting.allows(action) else None

    def valid_actions(self) -> list[str]:
        passive = ["fold", "call"] if self.betting.to_call else ["check"]
        return [*passive, "raise"] if self.betting.max_raise else passive

    def round_start(self, seat: int) -> Frame:
        state = {"hand_number": self.number, "dealer_seat": self.button, "stacks": self.stacks}
        hole = card_names(self.view(seat).hole) if seat in self.seats else []
        return {"type": "round_start", "state": state | {"your_hole_cards": hole}}

    def phase_change(self, street: int) -> Frame:
        board = card_names(self.state.deal.board[: self.betting.game.board_size[street]])
        return {"type": "phase_change", "state": {"phase": STREETS[street], "board": board}}

    def turn_request(self, seat: int) -> Frame:
        betting, view, others = self.betting, self.view(seat), self.behind()
        state = {
            "hand_number": self.number,
            "phase": STREETS[betting.round],
            "board": card_names(view.board),
            "your_hole_cards": card_names(view.hole),
            "pot": betting.pot,
            "your_stack": others.pop(seat),
            "opponent_stacks": others,
            "to_call": betting.to_call,
            "min_raise": max(betting.min_raise - betting.round_base, 0),
            "max_raise": max(betting.max_raise - betting.round_base, 0),
            "action_history": list(self.history),
        }
        request = {"seat": seat, "request_id": f"req_{self.number}_{len(self.history)}"}
        offer = {"timeout_ms": 5000, "valid_actions": self.valid_actions()}
        return {"type": "turn_request", **request, **offer, "state": state}

    def round_result(self) -> Frame:
        final, behind = self.final_stacks(), self.behind()
        won = {
            seat: final[seat] - behind[seat] for seat in self.seats if final[seat] > behind[seat]
        }
        shown = self.betting.unfolded if self.betting.showdown else ()
        result = {
            "hand_number": self.number,
            "winner_seats": list(won),
            "pot": sum(won.values()),
            "payouts": [{"seat": seat, "amount": amount} for seat, amount in won.items()],
            "showdown": [
                {"seat": self.seats[at], "hole_cards": card_names(self.state.deal.holes[at])}
                for at in shown
            ],
            "action_history": self.history,
            "stacks": final,
        }
        return {"type": "round_result", "result": result}

    def _entry(self, seat: int, action: str, amount: int) -> Frame:
        phase = STREETS[0 if action.startswith("post") else self.betting.round]
        return {"seat": seat, "action": action, "amount": amount, "phase": phase}
