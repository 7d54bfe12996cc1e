#!/usr/bin/env bash
# Submits a study to SLURM, and a second job that writes its summary afterwards.
set -euo pipefail

if (($# < 2)) || [[ $1 == -* || $2 == -* ]]; then
  echo "Usage: $0 STUDY.toml RESULTS.h5 [options of 'abstrata run']" >&2
  exit 2
fi
study=$1 results=$2
shift 2

jobs=$(dirname "$(realpath "$0")")
ABSTRATA_SITE=$(realpath "${ABSTRATA_SITE:-$jobs/site.sh}")
# The programs are found beside these scripts, in a checkout or an installed prefix.
export ABSTRATA_SITE PATH=$PATH:$jobs/../build/bin:$jobs/../../../bin
# shellcheck source=jobs/site.sh
source "$ABSTRATA_SITE"

run=$(sbatch --parsable "${site_options[@]}" "${run_options[@]}" \
  "$jobs/run.slurm" "$study" -o "$results" "$@")
run=${run%%;*}
summary=$(sbatch --parsable --dependency="afterany:$run" "${site_options[@]}" \
  "${summary_options[@]}" "$jobs/summary.slurm" "$results")
echo "Job $run runs the study (log: slurm-$run.out); job ${summary%%;*} then writes its summary."
