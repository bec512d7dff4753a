#!/usr/bin/env bash
# Plays one shard of a sweep in each task of a Slurm job array. Its arguments go to `arena run`:
#
#   sbatch --array=1-8 sweep.sbatch --algorithm EG --runs 100 --seed 1 --out parts
#
#SBATCH --job-name=arena-sweep
#SBATCH --array=1-8
#SBATCH --cpus-per-task=1
#SBATCH --mem=1G
#SBATCH --time=1:00:00
set -euo pipefail

# SHARDS is needed only to play some shards again, when the array no longer ends at the last one.
shard=$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_MAX}

# Not every cluster hides the cores that a task was not given, so --jobs is spelled out.
exec arena run "$@" --shard "$shard" --jobs $((2 * SLURM_CPUS_PER_TASK))
