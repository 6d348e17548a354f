import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from regretless import BadInput, PokerEnv, RegretlessError


@pytest.mark.parametrize(
    ("opponent", "game"), [("agent", "hunl"), ("random", "6max"), ("blueprint", "leduc")]
)
def test_it_passes_gymnasiums_checker(opponent, game):
    env = PokerEnv(opponent, game=game, render_mode="ansi")
    with pytest.warns(UserWarning, match="not having a spec") as warned:
        check_env(env)
    assert len(warned) == 1


def test_rewards_and_passed_hands_add_up_to_the_result():
    env, won = PokerEnv("fold"), 0.0
    for episode in range(11):
        _, info = env.reset(seed=None if episode else 1)
        assert env.action_masks().all()
        _, reward, over, *_ = env.step(3)
        assert over
        won += reward + info["passed_bb"]
    assert (won, env.view.hand) == (11 * 1.5, 21)
    with pytest.raises(RegretlessError, match="call reset"):
        env.step(1)


def test_any_play_stays_within_the_space_and_shows_no_hidden_card():
    env, rng = PokerEnv("random", game="6max", render_mode="ansi"), np.random.default_rng(0)
    env.reset(seed=0)
    for _ in range(200):
        assert env.render().count("## ##") == len(env.view.betting.unfolded) - 1
        observation, _, over, *_ = env.step(rng.integers(6))
        assert env.observation_space.contains(observation)
        if over:
            env.reset()


def test_the_table_must_be_full():
    with pytest.raises(BadInput, match="needs 5 opponents, not 2"):
        PokerEnv("call", "fold", game="6max")
