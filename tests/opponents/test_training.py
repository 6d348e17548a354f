from dataclasses import replace

import numpy as np
import pytest

from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.policy import Context
from regretless.games.rules.actions import CALL, FOLD
from regretless.games.rules.betting import Betting
from regretless.games.rules.presets import HUNL, LEDUC
from regretless.games.support.errors import BadInput
from regretless.policies.opponents.types import TYPES, load_types
from regretless.policies.registry import load_policy
from regretless.policies.training.opponents import learning_types
from regretless.policies.training.opponents.cloning import MODELS, train_clone
from regretless.policies.training.opponents.split import cleaned, held_out
from regretless.replays.hand_log import HandLog
from tests.support import run, run_json, view_from

CONTEXT = Context.seeded(0)


def match(first, second, hands, seed=1):
    seats = [Seat(name, load_policy(name), at) for at, name in enumerate((first, second))]
    return list(play_hands(HUNL, seats, hands, seed))


@pytest.fixture(scope="module")
def hands():
    return match("tight-passive", "loose-aggressive", 500)


def test_the_split_follows_the_deal_and_cleaning_drops_repeats(hands):
    swapped = match("loose-aggressive", "random", 200)
    assert [held_out(it, 5) for it in swapped] == [held_out(it, 5) for it in hands[:200]]
    assert 0.24 < np.mean([held_out(hand, 5) for hand in hands]) < 0.36
    unfinished = replace(hands[0], betting=Betting(HUNL))
    assert list(cleaned([*hands[:5], unfinished, *hands[:5]])) == hands[:5]


def test_types_are_learned_and_named(hands, tmp_path, monkeypatch):
    monkeypatch.setattr(learning_types, "_DRIFT_BOARDS", 30)
    artefact = learning_types.train_types(
        hands + match("tight-aggressive", "loose-passive", 400, seed=2), seed=1
    )
    types = artefact.manifest["types"]
    windows = [types[name]["windows"] for name in TYPES]
    assert sum(windows) == 18 and windows == pytest.approx([5, 4, 4, 5], abs=1)
    assert all(it["test_log_loss"] < it["pooled_log_loss"] for it in types.values())
    flop = {name: it["thresholds"]["flop"] for name, it in types.items()}
    assert flop["tight-passive"]["alpha"] > flop["loose-passive"]["alpha"] + 0.15
    assert flop["loose-passive"]["beta"] > flop["loose-aggressive"]["beta"] + 0.1
    artefact.save(tmp_path / "types.npz")
    assert set(load_types(tmp_path / "types.npz").priors) >= set(TYPES)
    with pytest.raises(BadInput, match="at least 8"):
        learning_types.train_types(hands[:150], seed=1)


def folding(policy, state):
    return policy.decide(view_from(state), CONTEXT).probabilities[FOLD]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("cards", ["all", "only those shown"])
def test_a_clone_plays_like_its_player(hands, model, cards, tmp_path):
    logged = hands if cards == "all" else [hand.seen_by(None) for hand in hands]
    artefact = train_clone(logged, "tight-passive", model)
    assert artefact.manifest["test_log_loss"] < artefact.manifest["frequency_log_loss"]
    artefact.save(tmp_path / "clone.npz")
    clone = load_policy(str(tmp_path / "clone.npz"))
    assert folding(clone, "1:0::|7s2d") > 0.8
    assert folding(clone, "1:0::|AsKs") < 0.25

    view = view_from("0:0:cc/cr300:AhQh|/2h7hKd")
    actions, table = clone.strategy(view, CONTEXT)
    row = dict(zip(actions, table[HUNL.holdings.index(view.hole)], strict=True))
    assert clone.decide(view, CONTEXT).probabilities == pytest.approx(row)
    with pytest.raises(BadInput, match="this clone is for"):
        clone.prepare(LEDUC)


@pytest.mark.parametrize("model", MODELS)
def test_players_with_one_or_two_choices_can_be_cloned(model, tmp_path):
    played = match("call", "fold", 120) + match("raise", "fold", 60, seed=2)
    for name, state, action in (("call", "1:0::|7s2d", CALL), ("fold", "1:0::|AsAd", FOLD)):
        train_clone(played, name, model).save(tmp_path / "clone.npz")
        decision = load_policy(str(tmp_path / "clone.npz")).decide(view_from(state), CONTEXT)
        assert decision.probabilities[action] > 0.9


def test_a_tampered_clone_is_refused(hands, tmp_path):
    artefact = train_clone(hands[:200], "loose-aggressive")
    artefact.arrays["children"][3] = 10**6
    artefact.save(tmp_path / "clone.npz")
    with pytest.raises(BadInput, match="not a clone that can play"):
        load_policy(str(tmp_path / "clone.npz"))


def test_the_commands_clone_a_player_and_seed_profiles(hands, tmp_path):
    log, out, store = (tmp_path / name for name in ("hands.jsonl", "clone.npz", "seen.sqlite"))
    with HandLog(log) as writer:
        for hand in hands[:80]:
            writer.append(hand)
    report = run_json("train", "clone", log, "--player", "loose-aggressive", "--out", out)
    assert report["hands"] == 80
    assert load_policy(str(out)).decide(view_from("1:0::|AsAd"), CONTEXT).probabilities[FOLD] < 0.3
    seeded = run_json("train", "opponents", log, "--profiles", store)
    assert seeded["profiles"] == {"tight-passive": 80, "loose-aggressive": 80}
    assert "give --out" in run("train", "opponents", log, status=2).stderr
    with pytest.raises(BadInput, match="the most seen are 'tight-passive'"):
        train_clone(hands, "nobody")
