#!/usr/bin/env bash
# Audits DATA as a Slurm job array, and merges the shares into report.html and report.csv.
#
#   job_array.sh DATA JOBS [SHARES]
#
# SHARES, such as 1,3-5, runs only those again. Prints the id of the merge job.
# SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_TIMELIMIT apply as usual.
set -euo pipefail
export DATA=$1 JOBS=$2
mkdir -p shares logs

# shellcheck disable=SC2016 # The job expands these.
scan='finetooth audit "$DATA" --shard "$SLURM_ARRAY_TASK_ID/$JOBS" --cache "shares/$SLURM_ARRAY_TASK_ID"'
array=$(sbatch --parsable --job-name audit --array "${3:-0-$((JOBS - 1))}" \
  --cpus-per-task 4 --mem 4G --output logs/%a.txt --wrap "$scan")

# After any end, not only success: the merge says which shares failed, and reports unscanned files.
sbatch --parsable --job-name merge --dependency "afterany:${array%;*}" \
  --cpus-per-task 4 --mem 8G --output logs/merge.txt \
  --wrap 'finetooth merge shares -o report.html -o report.csv --findings findings.csv'
