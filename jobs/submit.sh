#!/usr/bin/env bash
# Submits a study to SLURM, and a second job that writes its summary afterwards.
set -eo pipefail

if (($# < 2)) || [[ $1 == -* || $2 == -* ]]; then
  echo "Usage: $0 STUDY.toml RESULTS.h5 [options of 'abstrata run']" >&2
  exit 2
fi
study=$1 results=$2
shift 2

jobs=$(dirname "$(realpath "$0")")
site=$(realpath "${ABSTRATA_SITE:-$jobs/site.sh}")
# shellcheck source=jobs/site.sh
source "$site"
# As arguments, since a site may keep the environment from jobs. The programs are found beside these
# scripts, in a checkout or an installed prefix.
arguments=("$site" "$jobs/../build/bin:$jobs/../../../bin" "$results")

# `abstrata-summary --watch` waits for as long as this file is there.
touch "$results.queued"
run=$(sbatch --parsable "${site_options[@]}" "${run_options[@]}" \
  "$jobs/run.slurm" "${arguments[@]}" "$study" "$@") || { rm "$results.queued" && exit 1; }
run=${run%%;*}
summary=$(sbatch --parsable --dependency="afterany:$run" "${site_options[@]}" \
  "${summary_options[@]}" "$jobs/summary.slurm" "${arguments[@]}")
echo "Job $run runs the study (log: slurm-$run.out); job ${summary%%;*} then writes its summary."
