"""Reading the spot that a user asks about."""

from regretless.games.cards import parse_cards
from regretless.games.notation.betting import parse_betting
from regretless.games.notation.states import parse_match_state
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import check_cards
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.games.view import View


def spot_from_state(game: Game, line: str, opponent: str) -> View:
    """From a `MATCHSTATE` line in which it is the viewer's turn."""
    state = parse_match_state(game, line)
    _require_a_turn(state.betting)
    if state.betting.actor != state.position:
        raise BadInput(
            f"it is the turn of position {state.betting.actor}, "
            f"but the state is seen from position {state.position}"
        )
    return state.view(_names(state.betting, opponent))


def spot_from_parts(game: Game, hole: str, board: str, actions: str, opponent: str) -> View:
    """From the cards of whoever is to act after `actions`, an ACPC betting string."""
    betting = parse_betting(game, "".join(actions.split()))
    _require_a_turn(betting)
    ours, shared = parse_cards(hole), parse_cards(board.replace("/", ""))
    if len(ours) != game.hole_cards:
        raise BadInput(f"--hole needs {game.hole_cards} cards, not {len(ours)}")
    if len(shared) != (wanted := game.board_size[betting.round]):
        raise BadInput(
            f"after the actions {quoted(actions)} the board has {wanted} cards, "
            f"but --board gives {len(shared)}"
        )
    check_cards(game, ours + shared)
    return View(betting, betting.actor, ours, shared, 0, _names(betting, opponent))


def _require_a_turn(betting: Betting) -> None:
    if betting.finished:
        raise BadInput("the hand is over, so there is nothing to decide")


def _names(betting: Betting, opponent: str) -> tuple[str, ...]:
    """The named opponent is the last one to have acted and stayed in; the rest are strangers."""
    rivals = [at for at in betting.unfolded if at != betting.actor]
    rivals += [before.actor for before, _ in betting.steps() if before.actor in rivals]
    names = [f"position {at}" for at in range(betting.game.players)]
    names[betting.actor], names[rivals[-1]] = "you", opponent
    return tuple(names)
