"""What one player's leaks say of those who sit with them."""

from regretless.policies.opponents.leaks import Leaks, weigh
from regretless.policies.opponents.spots import CALLS, Setting, Spot, Turn

LIMP = Turn(0, Spot(Setting(0, opening=True), 0.0, 0, 1.0, True), CALLS)


def player(odds, hands):
    """Their thresholds predicted each action `odds` times as well as the blueprint did."""
    leaks = Leaks(600)
    for _ in range(hands):
        leaks.add((LIMP,), [odds], [[0.5, 0.4]])
    return leaks


def test_a_hint_that_proves_nothing_alone_counts_when_the_whole_table_gives_it():
    table = [player(1.5, 3) for _ in range(5)]
    weigh(table[:1])
    assert table[0].on(0) == 0
    weigh(table)
    assert min(it.on(0) for it in table) >= 0.75


def test_a_sound_player_clears_their_name_at_a_soft_table():
    soft, sound = [player(3, 30) for _ in range(4)], player(0.5, 30)
    weigh([sound, *soft])
    assert not any(sound.shares)
    assert min(it.on(0) for it in soft) == 1
