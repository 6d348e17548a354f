from itertools import groupby, pairwise

import pytest

from regretless.bot.arena.blinds import BlindStructure
from regretless.bot.arena.elimination import Elimination, run_elimination


@pytest.mark.parametrize("seats", [2, 4])
def test_stacks_carry_over_until_one_player_has_them_all(seats):
    hands, structure = [], BlindStructure(1000, (100, 200, 400), level_hands=2)
    plan = Elimination(["random"] * seats, 3 * seats, seed=1, structure=structure)
    result, winners = run_elimination(plan, sink=hands.append), []
    for _, group in groupby(hands, lambda hand: hand.origin.table):
        stacks, match = {share.name: 1000 for share in result.shares}, list(group)
        for hand in match:
            assert dict(zip(hand.names, hand.game.stacks, strict=True)) == stacks
            assert hand.game.big_blind == (100, 200, 400)[min(hand.number // 2, 2)]
            after = zip(hand.names, hand.game.stacks, hand.net, strict=True)
            stacks = {name: stack + net for name, stack, net in after if stack + net}
        big_blinds = [hand.names[hand.game.blinds.index(hand.game.big_blind)] for hand in match]
        assert all(one != other for one, other in pairwise(big_blinds))
        assert list(stacks.values()) == [1000 * seats]
        winners += stacks
    assert (result.matches, result.hands) == (len(winners), len(hands))
    for share in result.shares:
        assert share.share == pytest.approx(winners.count(share.name) / len(winners))


def test_the_players_are_told_that_it_is_a_knockout(tmp_path):
    (source := tmp_path / "wary.py").write_text(
        "from regretless import CALL, Decision, Policy\n"
        "class Wary(Policy):\n"
        "    def decide(self, view, context):\n"
        "        assert view.knockout and view.public_at(view.betting).knockout\n"
        "        return Decision.always(CALL)\n"
    )
    result = run_elimination(Elimination([f"{source}:Wary", "raise"], 2, seed=1))
    assert result.fallback_counts[0].decisions and not result.fallbacks


def test_at_the_hand_limit_the_most_chips_win_and_a_sweep_is_not_called_certain():
    plan = Elimination(["raise", "fold"], 10, seed=1, structure=BlindStructure(most_hands=4))
    result = run_elimination(plan)
    assert (result.hands, result.shares[0].share) == (40, 1)
    assert result.shares[0].ci95 > 0.2
