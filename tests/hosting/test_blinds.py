"""However players come and go, nobody doubles, skips or dodges the big blind."""

from hypothesis import given, settings
from hypothesis import strategies as st

from regretless.bot.hosting.players import Player
from regretless.bot.hosting.seating import Seating
from regretless.bot.hosting.settings import TableSettings, with_players
from regretless.games.positions import big_blind_position
from regretless.games.rules.presets import SIX_MAX


class Anyone(Player):
    present = True
    decide = None


def deal(seating):
    ready = [player for player in seating if player.present]
    order = seating.move_blinds(ready)
    return ready, order, order[big_blind_position(len(order))]


CHANGES = st.lists(
    st.tuples(st.sampled_from(["come or go", "out or in"]), st.integers(0, 8)), max_size=3
)


@settings(max_examples=150)
@given(st.integers(2, 9), st.integers(0, 9), st.lists(CHANGES, min_size=10, max_size=30))
def test_the_big_blind_moves_on_by_one_and_whoever_missed_it_waits(seats, seated, between_hands):
    seating, owing, last = Seating(TableSettings(with_players(SIX_MAX, seats))), set(), None
    between_hands[0][:0] = [("come or go", chair) for chair in range(min(seated, seats))]
    for changes in between_hands:
        for change, chair in changes:
            if (player := seating.chairs[chair := chair % seats]) is None:
                seating.seat(player := Anyone(seating.account_of(f"p{chair}"), chair))
                owing |= {player} if last else set()
            elif change == "come or go":
                seating.unseat(player, "left")
            else:
                player.present = not player.present
        if sum(player.present for player in seating) < 2:
            continue
        ready, order, big_blind = deal(seating)
        if last:
            onward = [seating.chairs[(last.chair + step) % seats] for step in range(1, seats)]
            assert big_blind is next(it for it in onward if it in ready)
            owing |= {*onward[: onward.index(big_blind)], last} - {*ready}
        entitled = {*ready} - owing | {big_blind}
        assert {*order} == (entitled if len(entitled) > 1 else {*ready})
        steps = [(it.chair - order[0].chair) % seats for it in order]
        assert steps == sorted(steps)
        owing, last = owing - {*order}, big_blind


def test_sitting_out_under_the_gun_wins_no_free_hand():
    seating = Seating(TableSettings(SIX_MAX))
    for chair in range(6):
        seating.seat(Anyone(seating.account_of(f"p{chair}"), chair))
    dodger = deal(seating)[1][2]
    dodger.present = False
    deal(seating), deal(seating)
    dodger.present = True
    orders = [deal(seating)[1] for _ in range(6)]
    assert next(order for order in orders if dodger in order)[1] is dodger


def test_passers_by_leave_no_account_but_players_keep_theirs():
    seating = Seating(TableSettings(SIX_MAX))
    for number in range(200):
        seating.seat(player := Anyone(seating.account_of(f"p{number}"), 0))
        player.account.hands = int(number == 7)
        seating.unseat(player, "left")
    assert len(seating.accounts) < 40
    assert seating.account_of("p7").hands == 1
