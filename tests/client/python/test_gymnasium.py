import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def make(shared_server):
    return lambda task="small", **settings: gymnasium.make(
        "bandit_arena:BanditArena-v0", server=shared_server.address, task=task, **settings
    )


def finish(env, observation):
    """Plays each label to the end. Returns the rewards and the last info."""
    rewards, ended = [], False
    while not ended:
        observation, reward, ended, truncated, info = env.step(observation[0, 0])
        assert observation in env.observation_space
        assert not truncated
        rewards.append(reward)
    return rewards, info


def runs_of(client, agent):
    return sum(row["runs"] for row in client.leaderboard("small") if row["agent"] == agent)


@pytest.mark.parametrize("task", ["mnist-switch", "testbed", "two-cases-cued"])
@pytest.mark.parametrize("standardize", [False, True])
def test_the_environment_passes_check_env(make, task, standardize):
    with make(task, standardize=standardize) as env:
        check_env(env.unwrapped)


def test_episodes_are_the_runs_of_a_seed_and_end_with_the_result(make, client):
    with make(agent="practises") as env:
        episodes = [finish(env, env.reset(seed=seed)[0]) for seed in (7, None)]
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(0)
    match = client.play("small", agent="a", seed=7, runs=2, batch_size=40)
    assert [rewards for rewards, _ in episodes] == match.act(match.contexts[..., 0, 0]).tolist()
    assert episodes[0][1]["result"]["optimal"] == {"phases": [1], "overall": 1}
    assert runs_of(client, "practises") == 0


def test_resets_cannot_spoil_a_ranked_entry_unawares(make, client):
    with make(agent="competes", ranked=True) as env:
        with pytest.warns(match="ignore the seed"), pytest.raises(ValueError, match="repeat"):
            check_env(env.unwrapped)
        first, _ = env.reset()
        assert env.reset()[0].tolist() == first.tolist()
        second, *_ = env.step(first[0, 0])
        with pytest.raises(RuntimeError, match="random play"):
            env.reset()
        assert finish(env, second)[1]["result"]["regret"] == 0
        env.reset()
    assert runs_of(client, "competes") == 1


def test_a_ranked_run_can_be_abandoned_on_purpose(make):
    with make(agent="quits", ranked=True) as env:
        env.reset()
        env.step(0)
        with pytest.warns(UserWarning, match="random play"):
            observation, _ = env.reset(options={"abandon": True})
        assert len(finish(env, observation)[0]) == 40


def test_an_unknown_task_gets_the_valid_ones(make):
    with pytest.raises(ValueError, match="mnist-switch"):
        make("nonesuch")
