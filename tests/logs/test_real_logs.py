"""Logs of hands that were really played, against the totals that the logs themselves state."""

import json
import re
from collections import Counter

import pytest

from regretless.games.support.errors import BadInput
from regretless.replays.reading import ReadReport, read_extracts, read_hands
from regretless.replays.statistics.totals import HandResult, Totals
from tests.support import shared_data

REFUSED = {
    "phh/other-variants/alice-carol-wikipedia.phh": "badugi",
    "phh/other-variants/arieh-yockey-2019.phh": "triple draw",
    "pokerstars/hhsmithy/InValidHand.txt": "cut off",
}
# One dealer wrote all of 2017's logs, so two of them stand for the rest.
MORE_OF_THE_SAME = re.compile(r"2017-hunl/(?!ASHE\.Slumbot|.*CNN\.1\.1)")


def test_totals_match():
    folder = shared_data("hands")
    expected = json.loads((folder / "expected.json").read_text())["files"]
    for name, wanted in expected.items():
        if name in REFUSED or MORE_OF_THE_SAME.search(name):
            continue
        report, net, rake = ReadReport(), Counter(), 0
        options = {"strict": True, "keep_duplicates": True}  # the stated totals count repeats
        for hand in read_extracts([folder / name], lambda it: it, report=report, **options):
            unit = hand.origin.chips_per_unit
            net.update({who: chips / unit for who, chips in zip(hand.names, hand.net, strict=True)})
            rake += hand.rake / unit
        assert report.hands == wanted["hands"], name
        assert dict(net) == pytest.approx(wanted["net"]), name
        assert rake == pytest.approx(wanted.get("rake", 0)), name


def test_each_kind_of_fault_met_in_real_files():
    folder = shared_data("cases")
    for name, wanted in json.loads((folder / "expected.json").read_text()).items():
        report, totals = ReadReport(), Totals()
        if site := wanted.get("refusal_names"):
            with pytest.raises(BadInput, match=f"is from {site}.* convert it to"):
                list(read_hands([folder / name]))
            continue
        for hand in read_hands([folder / name], report=report):
            totals.add(HandResult.of(hand))
            assert hand.origin.currency == wanted.get("currency", hand.origin.currency), name
        assert (report.hands, report.skipped) == (wanted["hands"], wanted.get("skipped", 0)), name
        assert (totals.to_json()["net"], report.irregular) == (wanted["net"], 0), name


@pytest.mark.parametrize(("name", "reason"), REFUSED.items())
def test_a_file_without_a_whole_holdem_hand_is_refused(name, reason):
    with pytest.raises(BadInput, match=reason):
        list(read_hands([shared_data("hands", name)]))
