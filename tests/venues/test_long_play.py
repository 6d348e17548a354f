"""Each adapter on its mock, through every fault at once. benchmarks.venues runs far longer."""

import pytest

from tests.venues.playing import play, troubled_mock

EXPECTED_TROUBLE = {
    "chipzen": ("drop before a turn", "drop after an action", "drop with an action in flight"),
    "openpoker": ("drop between frames", "drop with an action in flight", "busts"),
    "slumbot": ("HTTP 429", "reply lost", "request lost", "new token"),
    "gtowizard": ("HTTP 429", "busy", "reply lost", "request lost", "played late"),
}


@pytest.mark.parametrize("venue", EXPECTED_TROUBLE)
def test_views_records_and_net_are_the_true_ones(venue):
    with troubled_mock(venue, seed=1, faults=0.06) as mock:
        visit = play(mock, hands=150, restart_every=40)
    assert mock.complaints == []
    assert visit.net == visit.true_net(mock)
    assert visit.wrong_views(mock) == visit.wrong_hands(mock) == []
    assert visit.counts["restarts"] >= 2
    assert all(mock.seen[trouble] for trouble in EXPECTED_TROUBLE[venue]), mock.seen
    if mock.deals_on:
        assert len({view.game.players for view in visit.views}) > 2
    if venue == "chipzen":
        assert any(view.game.antes[0] for view in visit.views)
        assert len({view.game.big_blind for view in visit.views}) > 3
