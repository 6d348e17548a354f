"""GTO Wizard's frames. Each holds a whole hand, at our turn or at its end. There is no I/O here."""

from regretless.adapters.table import HandEnded
from regretless.adapters.venues.common.frames import Frame, cards, chips
from regretless.adapters.venues.common.hands import Lineup, Mismatch
from regretless.adapters.venues.common.notation import parse_actions
from regretless.adapters.venues.common.offers import Offer, Reply
from regretless.adapters.venues.settings import YARDSTICKS
from regretless.games.cards import Cards
from regretless.games.record import Origin
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import MAX_CHIPS
from regretless.games.rules.presets import HUNL
from regretless.games.support import product
from regretless.games.view import View

GAME_NAME = "HUNL 200BB"
OPPONENT = YARDSTICKS["gtowizard"]
_LETTERS = {"fold": "f", "check": "k", "call": "c", "raise": "b"}


def is_over(frame: Frame) -> bool:
    return bool(frame["game_state"]["is_hand_over"])


def awaits_us(frame: Frame) -> bool:
    state = frame["game_state"]
    return bool(state["legal_actions"]) and state.get("player_to_act") in (None, "user")


def actions_in(frame: Frame) -> list[str]:
    return [token for token in frame["game_state"]["action_history"] if token != "_"]


def offer_in(frame: Frame) -> Offer:
    state = frame["game_state"]
    names = frozenset(name for name, it in _LETTERS.items() if it in state["legal_actions"])
    bounds = state.get("raise_range") or {}
    return Offer(names, chips(bounds.get("min")), chips(bounds.get("max")))


def action_body(reply: Reply) -> Frame:
    return {"action": _LETTERS[reply.name]} | ({"amount": reply.amount} if reply.amount else {})


def view_in(frame: Frame, number: int) -> View:
    """We are the player whose cards show."""
    state, betting, holes = frame["game_state"], _betting(frame), _holes(frame)
    [position] = [at for at, hole in holes.items() if hole]
    if betting.pot != chips(state["total_pot"]):
        raise Mismatch(f"the actions add up to {betting.pot}, but the pot is {state['total_pot']}")
    board = cards(state["board_cards"])
    return _lineup(position).view(betting, position, holes[position], board, number)


def result_in(frame: Frame, number: int, position: int) -> HandEnded:
    """Both hands show at the end, so the frame cannot tell our `position`."""
    state, stack = frame["game_state"], HUNL.stacks[0]
    won, score = chips(state["winnings"]), state.get("aivat_score")
    if state["winnings"] is None or not abs(score or 0) <= MAX_CHIPS:
        raise Mismatch("the hand has no result")
    final = {position: stack + won, 1 - position: stack - won}
    origin = Origin(id=str(frame["hand_id"]), table=OPPONENT, hero=product.NAME, aivat=score)
    betting, board = _betting(frame), cards(state["board_cards"])
    record = _lineup(position).record(betting, _holes(frame), board, final, number, origin)
    return HandEnded(record, position)


def _lineup(position: int) -> Lineup:
    return Lineup((0, 1), (OPPONENT, product.NAME) if position else (product.NAME, OPPONENT), HUNL)


def _betting(frame: Frame) -> Betting:
    game = frame["game"]
    if (sorted(game["blinds"]), game["starting_stack"]) != (sorted(HUNL.blinds), HUNL.stacks[0]):
        raise Mismatch("the blinds or the stacks are not those of hunl")
    return parse_actions("".join(actions_in(frame)))


def _holes(frame: Frame) -> dict[int, Cards]:
    """By position. The button is called `SB` or `BTN`."""
    players = frame["game_state"]["players"]
    return {int(it["position"] != "BB"): cards(it.get("hole_cards")) for it in players}
