from dataclasses import replace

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


def rates(rate, actions, game=SIX_MAX):
    """By position: SB, BB, UTG, HJ, CO, BTN."""
    return [getattr(each, rate) for each in counts(actions, game)]


def test_a_steal_is_the_first_raise_from_late_position():
    assert rates("steal", "fffr250fc/cc/cc/cc") == [None, None, None, None, 0, 100]
    assert rates("fold_to_steal", "fffr250fc/cc/cc/cc") == [100, 0, None, None, None, None]
    assert rates("steal", "fcfr400fff") == rates("fold_to_steal", "r250fffff") == [None] * 6
    assert rates("fold_to_steal", "ffr250cff/cc/cc/cc") == [None] * 6  # with a caller, no steal
    assert rates("fold_to_steal", "r300f", HUNL) == [100, None]


def test_a_four_bet_answers_exactly_two_raises():
    assert rates("four_bet", "r250r900ffffr2200f") == [0, 0, 100, None, 0, 0]


def test_a_continuation_bet_is_the_raisers_first_bet_on_the_flop():
    assert rates("cbet", "r250ffcfc/cr500fr2000f") == [None, None, 100, None, None, None]
    assert rates("fold_to_cbet", "r250ffcfc/cr500fr2000f") == [None, 0, None, None, None, 100]
    assert rates("fold_to_cbet", "r250ffcfc/cr500r2000ff") == [None] * 5 + [0]
    assert rates("cbet", "r300c/r600f", HUNL) == rates("cbet", "cc/cr200f", HUNL) == [None, None]
    assert rates("cbet", "r300c/cc/cr600f", HUNL) == [None, 0]


def test_a_check_raise_has_one_chance_a_street():
    big_blind, button = counts("cc/cr200r600r1500c/cr2500c/cc")
    assert (big_blind.check_raises, big_blind.check_raise_chances, button.check_raise) == (
        1,
        2,
        None,
    )


def test_a_showdown_is_won_by_any_share_of_the_pot():
    table = tendencies_of(parse_betting(SIX_MAX, "fffr250fc/cc/cc/cc"), winners=[1])
    assert [each.won_at_showdown for each in table] == [None, 100, None, None, None, 0]


def test_a_bomb_pot_has_no_decision_before_the_flop():
    bomb_pot = replace(HUNL, blinds=(0, 0), antes=(500, 500), min_bet=100)
    assert rates("vpip", "cc/r300f", bomb_pot) == [None, None]


def test_counts_add_and_subtract():
    raised, folded = counts("r300f")[1], counts("f")[1]
    total = sum([raised, folded], Tendencies())
    assert (total.hands, total.pfr, total - folded) == (2, 50, raised)


def test_every_table_has_a_name_for_each_position():
    for players in range(2, 11):
        assert len(set(position_names(players)) & set(POSITION_ORDER)) == players
