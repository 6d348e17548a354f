import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regretless.games.support.errors import BadInput
from regretless.policies.artefact import SHIPPED, Artefact
from regretless.policies.blueprint.library import shipped_blueprint
from regretless.policies.registry import load_policy

KUHN_BYTES = (SHIPPED / "kuhn.npz").read_bytes()


def rewritten(path, name, change):
    with zipfile.ZipFile(SHIPPED / "kuhn.npz") as source, zipfile.ZipFile(path, "w") as target:
        for member in source.namelist():
            data = source.read(member)
            target.writestr(member, change(data) if member == name else data)
    return path


def npy(array):
    np.save(buffer := io.BytesIO(), array, allow_pickle=True)
    return buffer.getvalue()


def newer(manifest):
    return json.dumps(json.loads(manifest) | {"format": 99})


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("manifest.json", newer, "has format 99"),
        ("manifest.json", lambda _: "[" * 100_000, "nested over 64 levels"),
        ("manifest.json", lambda _: " " * 2**21, "over the limit"),
        ("weights.npy", lambda data: data[:-1] + b"\x7f", "checksum"),
        ("weights.npy", lambda _: npy(np.array([print])), "damaged"),
        (
            "weights.npy",
            lambda data: data.replace(b"(24,), }       ", b"(999999999,), }"),
            "larger",
        ),
    ],
)
def test_a_bad_artefact_is_refused(tmp_path, name, change, cause):
    with pytest.raises(BadInput, match=cause):
        Artefact.load(rewritten(tmp_path / "bad.npz", name, change))


def test_an_artefact_that_unpacks_too_far_is_refused():
    with pytest.raises(BadInput, match="limit of 1,000 bytes"):
        Artefact.load(SHIPPED / "leduc.npz", most=1000)


@given(st.integers(0, len(KUHN_BYTES) - 1), st.binary(max_size=3))
def test_any_damage_is_harmless_or_refused(tmp_path_factory, at, patch):
    path = tmp_path_factory.getbasetemp() / "damaged.npz"
    path.write_bytes(KUHN_BYTES[:at] + patch + KUHN_BYTES[at + max(len(patch), 1) :])
    try:
        loaded = Artefact.load(path)
    except BadInput as error:
        assert "damaged.npz" in str(error)
    else:
        assert loaded.checksum == Artefact.load(SHIPPED / "kuhn.npz").checksum


def test_a_malformed_tree_is_refused_even_with_a_good_checksum(tmp_path):
    good = shipped_blueprint("kuhn")
    bad = replace(good, tree=good.tree._replace(first_child=good.tree.first_child + 5))
    bad.to_artefact().save(tmp_path / "bad.npz")
    with pytest.raises(BadInput, match="tree is malformed"):
        load_policy(str(tmp_path / "bad.npz"))


def test_a_users_blueprint_carries_its_own_cards(tmp_path):
    shipped = shipped_blueprint("push-fold-10")
    shipped.to_artefact().save(tmp_path / "mine.npz", compress=False)
    mine = load_policy(f"blueprint,blueprint={tmp_path / 'mine.npz'}").blueprint_for(shipped.game)
    assert mine.cards is not shipped.cards
    assert np.array_equal(mine.cards.turn, shipped.cards.turn)
    assert np.array_equal(mine.table(0), shipped.table(0))
