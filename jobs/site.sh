# shellcheck shell=bash disable=SC2034
# Your cluster's settings; the science is in the study file. Edit this file, or name an edited copy
# in ABSTRATA_SITE.

# For both jobs, such as (--account=physics --partition=batch).
site_options=()

# For the study. `abstrata run STUDY.toml --dry-run` says how many ranks are worth asking for.
run_options=(--ntasks=16 --cpus-per-task=1 --mem-per-cpu=1G --time=04:00:00)

# For the summary.
summary_options=(--ntasks=1 --mem=2G --time=00:15:00)

# The study saves its state and stops this many seconds before the time limit.
stop_margin=60

# A study that is still unfinished after this many requeues is left to you.
most_requeues=100

# Runs at the start of each job: `module load ...`, `export PATH=...`, `export ABSTRATA_DATA=...`.
load_environment() {
  :
}

# Starts one process for each rank. Where srun lacks PMIx: `exec mpirun "$@"`.
launch() {
  # srun does not inherit --cpus-per-task from the job.
  exec srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "$@"
}
