"""What users stored with a release opens, whole, in every later one.

The files in format-1 are never made again. A new version of a format gets a folder of its own.
"""

import shutil
import zlib

import pytest

from regretless import FOLD, Context
from regretless.coequal.classes import Classes
from regretless.coequal.contest.ledger import Ledger
from regretless.coequal.contest.schedule import Schedule
from regretless.coequal.records.reading import read_records
from regretless.games.notation.gamefile import load_game
from regretless.games.rules.presets import HUNL, KUHN
from regretless.games.support.errors import BadInput
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.registry import load_policy
from regretless.policies.solving.best_response import exploitability
from regretless.policies.solving.menu import MENUS
from regretless.policies.training.regrets.counter import CounterTrainer
from regretless.policies.training.regrets.settings import Settings
from regretless.policies.training.regrets.trainers import new_trainer
from regretless.policies.training.runs import resume, save_checkpoint
from regretless.replays.reading import read_hands
from tests.support import FORMAT_1, view_from


def chance_of_folding(policy, state, game=HUNL):
    policy.prepare(game)
    return policy.decide(view_from(state, game), Context.seeded(0)).probabilities[FOLD]


@pytest.mark.parametrize(("name", "gap"), [("blueprint.npz", 2.63e-6), ("network.npz", 0.0819)])
def test_a_strategy_is_as_good_as_when_it_was_trained(name, gap):
    policy = load_policy(str(FORMAT_1 / name))
    assert exploitability(policy, KUHN) == pytest.approx(gap, rel=0.01)


def test_a_blueprint_finds_the_shipped_cards_that_it_left_out():
    policy, game = load_policy(str(FORMAT_1 / "shared-cards.npz")), load_game("hunl", 5)
    assert chance_of_folding(policy, "1:0::|AsAd", game) == 0
    assert chance_of_folding(policy, "1:0::|3s2d", game) > 0.9


def test_a_full_table_blueprint_with_its_pooled_buckets():
    policy, game = load_policy(str(FORMAT_1.parent / "full-table-1.npz")), load_game("6max", 3)
    assert chance_of_folding(policy, "2:0::||AsAd|||", game) == 0
    assert chance_of_folding(policy, "2:0::||7s2d|||", game) > 0.9


@pytest.mark.parametrize("name", ["clone-trees.npz", "clone-network.npz"])
def test_a_clone_still_plays_tightly(name):
    clone = load_policy(str(FORMAT_1 / name))
    assert (
        chance_of_folding(clone, "1:0::|AsKd") < 0.1 < 0.8 < chance_of_folding(clone, "1:0::|7s2d")
    )


def test_a_blueprints_checkpoint_resumes():
    trainer = new_trainer(Settings.of("icfr", KUHN, seed=1))
    assert resume(trainer, FORMAT_1 / "blueprint-checkpoint.npz").iterations == 200
    assert exploitability(BlueprintPolicy(trainer.blueprint()), KUHN) < 1e-5


def test_a_sampled_holdem_checkpoint_gives_the_blueprint_that_it_gave_then():
    trainer = new_trainer(Settings.of("icfr", load_game("hunl", 3), 1, menu=MENUS["push-fold"]))
    assert resume(trainer, FORMAT_1 / "holdem-checkpoint.npz").iterations == 20_000
    assert zlib.crc32(trainer.blueprint().weights) == 2312388184


def test_a_counter_strategys_checkpoint_resumes_and_then_knows_its_log(tmp_path):
    start, path = Blueprint.load(FORMAT_1 / "shared-cards.npz"), tmp_path / "again.npz"
    settings = Settings.of("icfr", start.game, 1, traversal="sampled", start=start)
    hands = list(read_hands([FORMAT_1 / "counter.log"], strict=True))
    trainer = CounterTrainer(settings, 1, hands, "random", 0.9)
    cost = resume(trainer, FORMAT_1 / "counter-checkpoint.npz")
    assert cost.iterations == 500
    save_checkpoint(trainer, cost, path)
    with pytest.raises(BadInput, match="against log was"):
        resume(CounterTrainer(settings, 1, hands[:10] * 2, "random", 0.9), path)


def test_a_holdem_ensemble_sees_the_cards_and_the_betting_as_it_did():
    policy = load_policy(FORMAT_1 / "holdem-ensemble.npz")
    view = view_from("0:0:cc/:AsKd|/2s7s9h", load_game("hunl", 5))
    played = policy.decide(view, Context.seeded(0)).probabilities
    assert [*played.values()] == pytest.approx([0.339473, 0.329717, 0.330810], abs=1e-5)


def test_a_networks_checkpoint_resumes():
    deep = pytest.importorskip("regretless.policies.training.deep.trainer")
    trainer = deep.DeepCfr(KUHN, deep.DeepSettings(hidden=16, traversals=100, buffer=200), 1)
    assert resume(trainer, FORMAT_1 / "network-checkpoint.npz").iterations == 20
    assert trainer.convergence()["regret_loss"] == pytest.approx(0.00158, rel=0.01)


@pytest.mark.parametrize("name", ["hands.jsonl", "hands.log", "hands.phhs"])
def test_a_log(name):
    hands = list(read_hands([FORMAT_1 / name], strict=True))
    assert [hand.net[hand.names.index("agent")] for hand in hands] == [250, -100, 1500, -100]
    assert [hand.origin.id for hand in hands] == ["5-1-0", "5-2-0", "5-3-0", "5-4-0"]
    assert all(hand.game == HUNL and all(hand.holes) for hand in hands)
    if name == "hands.jsonl":
        note = hands[0].notes[0]
        assert note.probabilities and note.evs and note.reasons["opponent"] == "loose-passive"


def test_open_hand_history_with_our_own_field():
    cash_out, capped = read_hands([FORMAT_1.parent / "hands-1.ohh"], strict=True)
    assert (cash_out.net, cash_out.cashed_out, cash_out.bonus) == ((-5, 460, -800, 340), (3,), 100)
    assert (capped.stacks, capped.origin.hero) == ((15_000, 9_000, 20_000), "Cy")
    assert len(capped.other_boards) == 1 and capped.game.stacks == (4_000,) * 3


@pytest.mark.parametrize("folder", ["format-1", "format-2"])
def test_a_profile_store_and_the_types(tmp_path, folder):
    store = shutil.copy(FORMAT_1.parent / folder / "profiles.sqlite", tmp_path)
    agent = load_policy("agent", profiles=store, types=FORMAT_1 / "types.npz")
    agent.decide(view_from("1:0::|AsKd")._replace(names=("loose-passive", "us")), Context.seeded(0))
    profile = agent.opponents()["loose-passive"]
    agent.close()
    assert (profile["hands"], profile["type"]) == (40, "loose-passive")
    assert profile["read_weight"] > 0.5


def test_records_and_classes():
    records = read_records(FORMAT_1 / "records.csv.gz")
    assert (len(records.scores), records.skipped, records.source.game) == (240, 0, HUNL)
    classes = Classes.load(FORMAT_1 / "classes.json").classes
    assert [round(it.mean, 2) for it in classes] == [-28.83, 45.28]
    assert {key for it in classes for key in it.deals} == set(records.keys)


def test_a_schedule_and_its_results(tmp_path):
    for name in ("schedule.json", "schedule.results.sqlite"):
        shutil.copy(FORMAT_1 / name, tmp_path)
    schedule = Schedule.load(path := tmp_path / "schedule.json")
    assert (schedule.hands, len(set(schedule.deals()))) == (4, 8)
    results = Ledger(path, schedule).results()
    assert results == {"ada": {0: 1.5, 1: -1, 2: 4, 3: -0.5}, "bo": {0: None}}
