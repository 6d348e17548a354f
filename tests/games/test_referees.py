"""Random legal play, step for step beside two independent engines."""

import operator
import random
from dataclasses import replace

import pytest

from regretless.games.cards import format_cards
from regretless.games.hand import Hand, settle
from regretless.games.notation.gamefile import format_game
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.game import Game
from regretless.games.rules.pots import paid_in
from regretless.games.rules.presets import KUHN, LEDUC, LIMIT, holdem


def random_action(betting, rng):
    options = [CALL] * 3 + [FOLD] * bool(betting.to_call)
    if betting.max_raise:
        least, most = betting.min_raise, betting.max_raise
        options += map(raise_to, (least, most, rng.randint(least, min(most, 2 * least))))
    return rng.choice(options)


def random_table(rng, rules):
    stacks = [rng.randint(11, 150) for _ in range(rng.randint(2, 9))]
    return holdem(stacks, 5, 10, rules=rules)


def acpc_games(rng):
    three = Game((1000,) * 3, (5, 10, 0), (2, 0, 0, 0), raise_sizes=(10, 10, 20, 20))
    short_deck = replace(random_table(rng, "acpc"), ranks=9, max_raises=(2, 3, 1, 4))
    fixed = [KUHN, LEDUC, LIMIT, replace(three, max_raises=(3, 4, 4, 4)), short_deck]
    return fixed + [random_table(rng, "acpc") for _ in range(25)]


def spiel_action(game, action):
    return {"f": 0, "c": 1}.get(action.kind, 2 if game.limit else action.to)


def play_beside_open_spiel(game, state, rng):
    betting, cards = Betting(game), []
    while not state.is_terminal():
        if state.is_chance_node():
            outcome = rng.choice(state.legal_actions())
            rank, suit = divmod(outcome, game.suits)
            cards.append(4 * (13 - game.ranks + rank) + 4 - game.suits + suit)
            state.apply_action(outcome)
            continue
        ours = [FOLD, CALL, *map(raise_to, range(betting.min_raise, betting.max_raise + 1))]
        assert betting.actor == state.current_player()
        assert [
            spiel_action(game, it) for it in ours if betting.allows(it)
        ] == state.legal_actions()
        action = random_action(betting, rng)
        betting = betting.after(action)
        state.apply_action(spiel_action(game, action))
    assert betting.finished
    each = game.hole_cards
    holes = [tuple(cards[at * each : (at + 1) * each]) for at in range(game.players)]
    assert settle(betting, holes, tuple(cards[game.players * each :])) == pytest.approx(
        state.returns(), abs=1e-4
    )


def test_acpc_rules_agree_with_open_spiel():
    pyspiel = pytest.importorskip("pyspiel")
    poker = pyspiel.universal_poker
    rng = random.Random(1)
    for game in acpc_games(rng):
        theirs = poker.load_universal_poker_from_acpc_gamedef(format_game(game))
        every_size = "fcpa" if game.limit else "fullgame"
        parameters = {**theirs.get_parameters(), "bettingAbstraction": every_size}
        theirs = pyspiel.load_game("universal_poker", parameters)
        for _ in range(30):
            play_beside_open_spiel(game, theirs.new_initial_state(), rng)


def pokerkit_table(game):
    pokerkit = pytest.importorskip("pokerkit")
    by_hand = {"HOLE_DEALING", "BOARD_DEALING", "CARD_BURNING"}
    automations = tuple(step for step in pokerkit.Automation if step.name not in by_hand)
    return pokerkit.NoLimitTexasHoldem.create_state(
        automations, True, game.antes[0], (5, 10), 10, game.stacks, game.players
    )


def play_beside_pokerkit(game, rng):
    state, deal, betting = pokerkit_table(game), shuffled_deal(game, rng), Betting(game)
    for hole in deal.holes:
        state.deal_hole(format_cards(hole))
    streets = [deal.board[:3], deal.board[3:4], deal.board[4:]]
    while state.status:
        if state.can_burn_card("??"):
            state.burn_card("??")
            state.deal_board(format_cards(streets.pop(0)))
            continue
        assert (betting.actor, betting.to_call) == (
            state.actor_index,
            state.checking_or_calling_amount,
        )
        assert bool(betting.max_raise) == state.can_complete_bet_or_raise_to(), betting
        if betting.max_raise:
            base = betting.round_base
            assert betting.min_raise == state.min_completion_betting_or_raising_to_amount + base
            assert betting.max_raise == state.max_completion_betting_or_raising_to_amount + base
        action = random_action(betting, rng)
        if action.kind == "r":
            state.complete_bet_or_raise_to(action.to - betting.round_base)
        else:
            state.fold() if action == FOLD else state.check_or_call()
        betting = betting.after(action)
    assert betting.finished
    assert list(settle(betting, deal.holes, deal.board)) == state.payoffs


@pytest.mark.parametrize("ante", [0, 1])
def test_casino_rules_agree_with_pokerkit(ante):
    rng = random.Random(2)
    for _ in range(80):
        table = random_table(rng, "casino")
        play_beside_pokerkit(holdem([it + ante for it in table.stacks], 5, 10, ante), rng)


@pytest.mark.parametrize("rules", ["acpc", "casino"])
def test_chips_are_conserved_and_no_seat_sees_a_hidden_card(rules):
    rng = random.Random(3)
    for number in range(400):
        stacks = [rng.randint(1, 60) for _ in range(rng.randint(2, 10))]
        game = holdem(stacks, 5, 10, rng.choice([0, 2]), rules)
        deal, betting = shuffled_deal(game, rng), Betting(game)
        names = tuple("abcdefghij"[: game.players])
        while not betting.finished:
            view = Hand(betting, deal, number, names).view()
            assert view.hole == deal.holes[betting.actor]
            assert view.board == deal.board[: (0, 3, 4, 5)[betting.round]]
            betting = betting.after(random_action(betting, rng))
        hand = Hand(betting, deal, number, names).record()
        assert sum(hand.net) == pytest.approx(0, abs=1e-9)
        assert all(net >= -stack for net, stack in zip(hand.net, stacks, strict=True))
        if rules == "casino":  # the reference dealer gives a lone winner every chip
            paid = paid_in(betting)
            matched = [sum(min(ours, theirs) for theirs in paid) - ours for ours in paid]
            assert all(map(operator.le, hand.net, matched))
        shown = {at for at, hole in enumerate(hand.seen_by(0).holes) if hole}
        assert shown == {0, *(betting.unfolded if len(betting.unfolded) > 1 else ())}
