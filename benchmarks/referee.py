"""OpenSpiel as an independent judge of any policy on Kuhn or Leduc."""

import pyspiel
from open_spiel.python.algorithms import exploitability
from open_spiel.python.policy import tabular_policy_from_callable

from regretless.games.policy import Context
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.presets import KUHN, LEDUC
from regretless.games.view import View

_NAMES = {KUHN: "kuhn_poker", LEDUC: "leduc_poker"}


def _our_action(betting, number):
    bet = raise_to(betting.min_raise)
    if betting.game == LEDUC:
        return (FOLD, CALL, bet)[number]
    return ((FOLD, CALL) if betting.to_call else (CALL, bet))[number]  # Kuhn's pass and bet


def _our_view(game, state):
    deck, cards, betting = sorted(game.holdings.deck), [], Betting(game)
    for step in state.full_history():
        if step.player == pyspiel.PlayerId.CHANCE:
            cards.append(deck[step.action])
        else:
            betting = betting.after(_our_action(betting, step.action))
    return View(betting, betting.actor, (cards[betting.actor],), tuple(cards[2:]))


def open_spiel_exploitability(policy, game):
    """Half of NashConv, in chips. It asks through `decide`, as a table does."""
    policy.prepare(game)

    def chances(state):
        view = _our_view(game, state)
        mix = policy.decide(view, Context.seeded(0)).probabilities
        return {it: mix.get(_our_action(view.betting, it), 0.0) for it in state.legal_actions()}

    theirs = pyspiel.load_game(_NAMES[game])
    return exploitability.exploitability(theirs, tabular_policy_from_callable(theirs, chances))
