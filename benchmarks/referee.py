"""OpenSpiel as an independent judge of any policy on Kuhn or Leduc."""

from dataclasses import replace

import pyspiel
from open_spiel.python.algorithms import exploitability
from open_spiel.python.policy import tabular_policy_from_callable

from regretless.games.policy import Context
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.view import View


def with_players(game, players):
    """Kuhn or Leduc as OpenSpiel extends them: one more rank than players."""
    seats = {name: getattr(game, name)[:1] * players for name in ("stacks", "blinds", "antes")}
    return replace(game, ranks=players + 1, **seats)


def _our_action(betting, number):
    bet = raise_to(betting.min_raise)
    if betting.game.rounds > 1:
        return (FOLD, CALL, bet)[number]
    return ((FOLD, CALL) if betting.to_call else (CALL, bet))[number]  # Kuhn's pass and bet


def _our_view(game, state):
    deck, cards, betting = sorted(game.holdings.deck), [], Betting(game)
    for step in state.full_history():
        if step.player == pyspiel.PlayerId.CHANCE:
            cards.append(deck[step.action])
        else:
            betting = betting.after(_our_action(betting, step.action))
    return View(betting, betting.actor, (cards[betting.actor],), tuple(cards[game.players :]))


def open_spiel_exploitability(policy, game):
    """NashConv for each player, in chips. It asks through `decide`, as a table does."""
    policy.prepare(game)

    def chances(state):
        view = _our_view(game, state)
        mix = policy.decide(view, Context.seeded(0)).probabilities
        return {it: mix.get(_our_action(view.betting, it), 0.0) for it in state.legal_actions()}

    name = "leduc" if game.rounds > 1 else "kuhn"
    theirs = pyspiel.load_game(f"{name}_poker(players={game.players})")
    table = tabular_policy_from_callable(theirs, chances)
    return exploitability.nash_conv(theirs, table) / game.players
