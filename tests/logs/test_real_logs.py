"""Logs of hands that were really played, against the totals that the logs themselves state."""

import json
from collections import Counter

import pytest

from regretless.games.support.errors import BadInput
from regretless.replays.reading import ReadReport, read_hands
from tests.support import shared_data

REFUSED = {
    "phh/other-variants/alice-carol-wikipedia.phh": "badugi",
    "phh/other-variants/arieh-yockey-2019.phh": "triple draw",
    "pokerstars/hhsmithy/InValidHand.txt": "cut off",
}


def test_totals_match():
    folder = shared_data("hands")
    expected = json.loads((folder / "expected.json").read_text())["files"]
    for name, wanted in expected.items():
        if name in REFUSED:
            continue
        report, net, rake = ReadReport(), Counter(), 0
        for hand in read_hands([folder / name], strict=True, report=report):
            unit = hand.origin.chips_per_unit
            net.update({who: chips / unit for who, chips in zip(hand.names, hand.net, strict=True)})
            rake += hand.rake / unit
        assert report.hands == wanted["hands"], name
        assert dict(net) == pytest.approx(wanted["net"]), name
        assert rake == pytest.approx(wanted.get("rake", 0)), name


@pytest.mark.parametrize(("name", "reason"), REFUSED.items())
def test_a_file_without_a_whole_holdem_hand_is_refused(name, reason):
    with pytest.raises(BadInput, match=reason):
        list(read_hands([shared_data("hands", name)]))
