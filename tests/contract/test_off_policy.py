"""Exported logs serve the field's own tools."""

import numpy as np
import vowpalwabbit
from support.programs import arena_json


def test_vowpal_wabbit_learns_a_good_policy_from_a_random_log(export, client, tmp_path):
    # Both halves of the log are in the first phase, in which an action pays only for its digit.
    lines = export("vw").splitlines()
    (tmp_path / "log.vw").write_text("\n".join(lines[:4000]) + "\n")
    learner = vowpalwabbit.Workspace(arg_list=["--cb", "4", "--quiet", "-d", f"{tmp_path}/log.vw"])
    actions = [learner.predict(line[line.index("|") :]) - 1 for line in lines[4000:5000]]
    learner.finish()

    match = client.play(agent="learned", seed=11, batch_size=1000)
    for _ in match:
        rewards = match.act(actions)
        if match.rounds_played == 5000:
            break
    # Random play earns 0.125, and the mean of 1,000 rewards has a standard error of 0.02.
    assert rewards.mean() > 0.22


def test_an_inverse_propensity_estimate_agrees_with_the_true_value(address, client):
    def target(images):
        """Thin digits get action 1, and the others action 0."""
        return (images.sum((-2, -1)) < 20_000).astype(int)

    # The logging policy learns, so its probabilities differ by round and by context.
    logger = ("--algorithm", "EG", "--param", "eps=0.3", "--runs", 3, "--seed", 2)
    [result] = arena_json("run", *logger, "--server", address)
    logs = [client.export(match_id) for match_id in result["match_ids"]]
    terms = np.concatenate(
        [(target(log.context) == log.action) * log.reward / log.probability for log in logs]
    )

    match = client.play(agent="target", seed=2, runs=3, batch_size=1000)
    for images in match:
        match.act(target(images))
    truth = match.result.expected.overall
    margin = 3 * terms.std() / np.sqrt(len(terms))
    assert abs(terms.mean() - truth) < margin
    assert abs(result["observed"]["overall"] - truth) > 2 * margin, "too easy: the policies agree"
