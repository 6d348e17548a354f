import json
import random
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.sparring import Switcher
from regretless.bot.dealing import play_hand
from regretless.bot.seat import Seat
from regretless.games.hand import by_position
from regretless.games.notation.reasons import reasons_in_words
from regretless.games.policy import Context, Decision
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.game import Game
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, LIMIT, SIX_MAX, holdem
from regretless.games.support.errors import BadInput
from regretless.policies.agent import Agent, choose
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.online import OnlineLearner
from regretless.policies.opponents.profile import STAKE
from regretless.policies.opponents.types import TYPES
from regretless.policies.registry import load_policy
from tests.agent.support import big_blinds_a_hand, play
from tests.support import ROOT, view_from

CONTEXT = Context.seeded(0)


def asking(agent, state):
    view = view_from(state)
    return agent.decide(view._replace(names=("them", "them")), CONTEXT)


@pytest.fixture(scope="module")
def milker():
    """An agent that has met a calling station."""
    agent = Agent()
    assert big_blinds_a_hand(play(agent, "call", hands=150)) > 15
    return agent


def test_against_a_station_it_waits_and_then_shoves(milker):
    assert asking(milker, "1:0::|7s2d").probabilities[CALL] > 0.9
    assert asking(milker, "1:0:cc/cc/cc/c:|KdQc/Ks7h2c/4d/Jh").probabilities[raise_to(20000)] > 0.9
    assert asking(milker, "1:0:cc/cc/cc/c:|6d3c/Ks7h2c/4d/Jh").probabilities[CALL] > 0.9


def test_it_says_why(milker):
    decision = asking(milker, "0:0:cc/:9h8h|/Ah2hKd")
    reasons = json.loads(json.dumps(decision.reasons))
    assert reasons.items() >= {"type": "loose-passive", "read_weight": 1, "outs": 15}.items()
    assert 0.5 < reasons["range_equity"] < 0.65
    assert reasons["alpha"] < reasons["beta"]
    assert re.fullmatch(r"\w+ .*0% of flop.*, where \d+% is sound; 150 hands", reasons["read"])
    assert reasons["read"] in reasons_in_words(reasons, Betting(HUNL))
    likeliest = max(decision.probabilities, key=decision.probabilities.get)
    assert decision.evs[likeliest] == pytest.approx(max(decision.evs.values()), abs=20)
    assert json.loads(json.dumps(milker.opponents()))["them"]["pfr"] == 0


@pytest.mark.parametrize("state", ["0:0:r300:9h8h|", "1:0:cc/cc/cc/r200:|KdQc/Ks7h2c/4d/Jh"])
@pytest.mark.parametrize("exploit", [0.5, 1])
def test_its_strategy_is_what_it_plays(milker, state, exploit, monkeypatch):
    monkeypatch.setattr(milker, "exploit", exploit)
    view = view_from(state)._replace(names=("them", "them"))
    actions, table = milker.strategy(view, CONTEXT)
    for index in HUNL.holdings.unblocked(view.board).nonzero()[0][::97]:
        played = milker.decide(view._replace(hole=HUNL.holdings.all[index]), CONTEXT).probabilities
        assert [played.get(it, 0) for it in actions] == pytest.approx(table[index], abs=1e-3)


def test_a_spent_budget_ends_a_read_but_not_in_a_knockout(milker, monkeypatch):
    view = view_from("0:0:r300:9h8h|")._replace(names=("them", "them"))
    monkeypatch.setattr(milker.reader.profile(HUNL, view.names, 1), "budget", -10)
    for knockout in (True, False):
        reasons = milker.decide(view._replace(knockout=knockout), CONTEXT).reasons
        assert reasons["read_weight"] == milker.opponents()["them"]["read_weight"] == knockout


def test_with_no_exploitation_it_is_the_blueprint_hand_for_hand():
    ours, theirs = (play(it, "random", hands=40) for it in ("agent,exploit=0", "blueprint"))
    assert [hand.betting for hand in ours] == [hand.betting for hand in theirs]


def test_explaining_does_not_change_its_play():
    ours, theirs = (play(it, "random", hands=40) for it in ("agent", "agent,explain=false"))
    assert [hand.betting for hand in ours] == [hand.betting for hand in theirs]


def test_the_blueprint_gives_it_no_reason_to_leave_the_blueprint():
    agent = Agent(explain=False)
    play(agent, "blueprint", hands=200)
    assert agent.opponents()["them"].items() >= {"read_weight": 0, "read": None}.items()
    assert agent.opponents()["them"]["budget"] == STAKE


def test_the_blueprints_choice_comes_with_no_values_that_did_not_make_it():
    decision = asking(Agent(), "0:0:r300:9h8h|")
    assert (decision.reasons["source"], decision.evs) == ("blueprint", {})


def test_the_choice_mixes_close_actions_and_needs_a_clear_gain_for_a_new_one():
    anchor = np.array([[0.6, 0.4, 0.0]])
    [close], [clear] = (choose(anchor, np.array([[0, 0, it]]), 0.5, 1) for it in (0.005, 0.9))
    assert close == pytest.approx([0.6, 0.4, 0], abs=0.03)
    assert clear == pytest.approx([0.3, 0.2, 0.5])


class FoldsFlops(BlueprintPolicy):
    def decide(self, view, context):
        return (
            Decision.always(FOLD)
            if view.round == 1 and view.to_call
            else super().decide(view, context)
        )


def test_a_leak_in_one_spot_is_used_in_that_spot():
    agent = Agent(explain=False)
    play(agent, FoldsFlops(), hands=400)
    agent._explains = True
    flop, river = (
        asking(agent, f"1:0:r300c/{it}") for it in ("c:|6d3c/KsJh9c", "cc/cc/c:|6d3c/KsJh9c/2d/2s")
    )
    assert flop.reasons["read"].startswith("folds to 100% of flop bets")
    assert flop.probabilities.get(CALL, 0) < 0.2
    assert river.reasons["source"] == "blueprint"


def test_its_read_moves_it_off_the_solved_play(milker, monkeypatch):
    monkeypatch.setattr(milker, "exploit", 0.5)
    view = view_from("1:0:cc/cc/cc/c:|KdQc/Ks7h2c/4d/Jh")._replace(names=("them", "them"))
    read, unread = (it.decide(view, Context.seeded(0, think=0.2)) for it in (milker, Agent()))
    assert read.reasons["sound_play"] == unread.reasons["source"] == "search"
    assert "solved play, moved 50%" in reasons_in_words(read.reasons, view.betting)
    assert read.probabilities[raise_to(20000)] == pytest.approx(0.5, abs=0.05)
    assert unread.probabilities.get(raise_to(20000), 0) < 0.05
    row = milker.strategy(view, Context.seeded(0, think=0.2))
    for action, chance in read.probabilities.items():
        assert row.chance_of(action)[HUNL.holdings.index(view.hole)] == pytest.approx(
            chance, abs=1e-3
        )


def test_it_plays_whole_hands_with_search_and_a_read(milker, monkeypatch):
    monkeypatch.setattr(milker, "exploit", 0.5)
    monkeypatch.setattr(milker, "observe", lambda *_: None)  # other tests share its read
    seats, rng = (
        [Seat("us", milker, 1, 0.15), Seat("them", load_policy("call"), 2)],
        random.Random(1),
    )
    hands = [
        play_hand(HUNL, by_position(seats, it), shuffled_deal(HUNL, rng), it, True)
        for it in range(4)
    ]
    reasons = [note.reasons for hand in hands for note in hand.notes]
    assert any(it.get("sound_play") == "search" and it["read_weight"] > 0 for it in reasons)
    assert not seats[0].fallbacks


def test_it_notices_a_change_of_style():
    agent = Agent(explain=False)
    play(agent, Switcher(BlueprintPolicy, after=80), hands=130)
    assert agent.opponents()["them"].items() >= {"read_weight": 0, "style_changes": 1}.items()


@pytest.mark.parametrize("name", TYPES)
def test_it_names_each_type(name):
    agent = Agent(exploit=0, explain=False)
    play(agent, name, hands=200)
    assert agent.opponents()["them"]["type"] == name


def test_it_risks_no_more_than_its_budget(milker, monkeypatch):
    [profile], state = milker.reader.profiles.values(), "1:0:cc/cc/cc/c:|KdQc/Ks7h2c/4d/Jh"
    assert profile.budget > STAKE
    monkeypatch.setattr(profile, "budget", 150)
    played = asking(milker, state).probabilities
    assert 1000 < max(played, key=played.get).to <= 100 * 150
    monkeypatch.setattr(profile, "budget", -1)
    played, sound = (asking(it, state).probabilities for it in (milker, BlueprintPolicy()))
    assert played == {action: chance for action, chance in sound.items() if chance}


def test_the_online_learner_comes_to_prefer_what_wins():
    learner = OnlineLearner()
    for hand in play("random", "fold", hands=1000):
        learner.learn(hand, hand.names.index("us"))
    view, actions = view_from("1:0::|Ts7d"), [FOLD, raise_to(300)]
    holding = np.array([HUNL.holdings.index(view.hole)])
    [[folding, raising]] = learner.tilt(view, holding, actions, np.array([[0.5, 0.5]]))
    assert raising > 0.7 > folding > 0
    play("agent,online=true", "random", hands=20)


@pytest.mark.parametrize(
    "game",
    [
        KUHN,
        LEDUC,
        LIMIT,
        SIX_MAX,
        replace(KUHN, stacks=(9,) * 3, blinds=(1,) * 3, antes=(), ranks=4),
        Game((99,) * 3, (5, 10, 0), (2, 0, 0, 0), raise_sizes=(10, 10, 20, 20)),
        Game((50, 80), (0, 0), (0, 1), (2, 2), (0, 2), suits=3, ranks=5, hole_cards=3),
        holdem([30, 90, 150, 400, 900, 2000, 4000, 100, 100, 7000], 50, 100, ante=10),
    ],
    ids=lambda game: game.describe(),
)
def test_it_plays_any_game(game):
    opponents = ["random", "raise", *TYPES, "call", "fold", "random"][: game.players - 1]
    play("agent", *opponents, hands=16, game=game)


def test_it_plays_stacks_and_seats_that_change_each_hand(caplog):
    rng, names = random.Random(1), ["agent", "random", "thresholds"]
    seats = [Seat(name, load_policy(name), 1) for name in names]
    for number in range(60):
        stacks = [rng.choice([5, 60, 100, 250, 1900, 30_000]) for _ in range(rng.choice([2, 3]))]
        game = holdem(stacks, 50, 100, ante=rng.choice([0, 10]))
        play_hand(game, by_position(seats[: len(stacks)], number), shuffled_deal(game, rng), number)
    assert not caplog.records


@pytest.mark.parametrize("option", ["exploit=2", "exploit=lots", "online=maybe", "types=none.npz"])
def test_bad_options_are_refused(option):
    with pytest.raises(BadInput, match=r"must be|cannot read"):
        load_policy(f"agent,{option}")


def test_it_plays_with_numpy_alone(tmp_path):
    script = f"""
import sys
class Block:
    def find_spec(self, name, path=None, target=None):
        ours = {{"numpy", "regretless", "tests"}}
        if name.partition(".")[0] not in ours | sys.stdlib_module_names:
            raise ImportError(name)
sys.meta_path.insert(0, Block())
from regretless.policies.agent import Agent
from tests.agent.support import play
agent = Agent(profiles={str(tmp_path / "profiles.sqlite")!r})
play(agent, "random", hands=101)
searched = "regretless.policies.search.resolver" in sys.modules
print(agent.opponents()["them"]["read_weight"], searched)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.split() == ["1.0", "False"], done.stderr
