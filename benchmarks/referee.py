"""OpenSpiel as an independent judge of any policy on Kuhn or Leduc.

python -m benchmarks.referee    trains the games for three players, and has them judged
"""

from dataclasses import replace

import pyspiel

from benchmarks.support import print_markdown
from regretless.games.policy import Context
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.presets import KUHN, LEDUC
from regretless.games.view import View
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.training.regrets.trainers import train_blueprint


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

    name = "leduc" if game.rounds > 1 else "kuhn"
    theirs, table = pyspiel.load_game(f"{name}_poker(players={game.players})"), {}
    waiting = [theirs.new_initial_state()]
    while waiting:
        state = waiting.pop()
        if not state.is_chance_node() and (key := state.information_state_string()) not in table:
            view = _our_view(game, state)
            mix = policy.decide(view, Context.seeded(0)).probabilities
            actions = state.legal_actions()
            table[key] = [(it, mix.get(_our_action(view.betting, it), 0.0)) for it in actions]
        waiting += [it for it in map(state.child, state.legal_actions()) if not it.is_terminal()]
    return pyspiel.nash_conv(theirs, table) / game.players


def judged(name, game, iterations):
    policy = BlueprintPolicy(train_blueprint("icfr", game, iterations))
    return name, f"{iterations:,}", f"{open_spiel_exploitability(policy, game):.4f}"


if __name__ == "__main__":
    runs = (("Kuhn", KUHN, 1_000_000), ("Leduc", LEDUC, 10_000_000))
    rows = (judged(name, with_players(game, 3), count) for name, game, count in runs)
    print_markdown(("Three-player", "Iterations", "NashConv for each player, in chips"), rows)
