from regretless.games.notation.betting import parse_betting
from regretless.games.positions import POSITION_ORDER, position_names
from regretless.games.rules.presets import HUNL, SIX_MAX
from regretless.games.tendencies import Tendencies, tendencies_of


def counts(actions, game=HUNL):
    return tendencies_of(parse_betting(game, actions))


def test_a_walk_is_no_decision():
    big_blind, button = counts("f")
    assert (big_blind.hands, big_blind.vpip, button.vpip) == (1, None, 0)


def test_a_limp_is_voluntary_and_a_check_is_not():
    big_blind, button = counts("cc/r200f")
    assert (big_blind.vpip, button.vpip, button.pfr) == (0, 100, 0)


def test_three_bets_need_exactly_one_raise_and_room_to_raise():
    table = counts("r250cr900fffff", SIX_MAX)
    assert [each.three_bet for each in table] == [None, None, None, 0, 100, None]
    assert [each.fold_to_three_bet for each in table] == [None, None, 100, None, None, None]
    assert counts("r20000f")[0].three_bet is None


def test_postflop_actions():
    big_blind, button = counts("r300c/cr600r1500c/r3000f")
    assert (big_blind.aggression, big_blind.postflop_checks, big_blind.fold_to_bet) == (100, 1, 0)
    assert (button.postflop_raises, button.postflop_moves, button.fold_to_bet) == (1, 3, 50)
    assert (button.flops, button.went_to_showdown) == (1, 0)
    assert counts("r20000c///")[0].went_to_showdown == 100


def test_counts_add_and_subtract():
    raised, folded = counts("r300f")[1], counts("f")[1]
    total = sum([raised, folded], Tendencies())
    assert (total.hands, total.pfr, total - folded) == (2, 50, raised)


def test_every_table_has_a_name_for_each_position():
    for players in range(2, 11):
        assert len(set(position_names(players)) & set(POSITION_ORDER)) == players
