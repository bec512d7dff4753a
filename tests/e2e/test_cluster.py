"""docs/cluster.md and its job script, with a shell function in the place of Slurm."""

import pytest
from support.docs import blocks, shell
from support.programs import ROOT

# Runs the tasks of `sbatch --wait --array=FIRST[-LAST] SCRIPT ARG...` one after another.
SBATCH = """sbatch() {
  local array=${2#--array=} id
  for id in $(seq "${array%-*}" "${array#*-}"); do
    SLURM_ARRAY_TASK_ID=$id SLURM_ARRAY_TASK_MAX=${array#*-} SLURM_CPUS_PER_TASK=1 bash "${@:3}"
  done
}
"""


def test_the_printed_sweep_equals_an_unsharded_one_after_a_shard_is_played_again(server, tmp_path):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    _, sweep, again = blocks("cluster.md", "sh")

    def run(script, address=server.address):
        smaller = script.replace("--runs 100", "--runs 1").replace("HOST:50051", server.address)
        return shell(SBATCH + smaller, tmp_path, ARENA_SERVER=address)

    run(sweep)
    (tmp_path / "parts/shard-3-of-4.jsonl").unlink()
    with pytest.raises(AssertionError, match="missing shards: 3/4"):
        run("arena merge parts")
    run(again, address="")  # On a private server.
    run("arena run --algorithm EG --param eps=0.1,0.03,0.01 --runs 100 --seed 1 --out whole")

    for name in ("results.csv", "running_avg.png"):
        assert (tmp_path / "sweep" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
