#!/usr/bin/env bash
# Runs `abstrata run "$@"`, stops it before the time limit or on pre-emption, and requeues itself
# until the study is done. A failure, bad input or scancel ends it. Submit it with submit.sh.
#SBATCH --job-name=abstrata
#SBATCH --requeue
#SBATCH --open-mode=append

# shellcheck source=jobs/site.sh
source "${ABSTRATA_SITE:?names the site settings; submit.sh sets it}" || exit 2
load_environment

time_limit=()
end=$(SLURM_TIME_FORMAT=%s squeue --noheader --job="$SLURM_JOB_ID" --format=%e)
if [[ $end =~ ^[0-9]+$ ]]; then
  seconds=$((end - $(date +%s) - stop_margin))
  if ((seconds < 1)); then
    echo "error: the job's --time must be longer than stop_margin ($stop_margin s)." >&2
    exit 2
  fi
  time_limit=(--time-limit "$seconds")
fi

# Both launchers pass SIGUSR1 on to the ranks at once. Bash runs traps only while it waits.
signalled=false
launch abstrata run "$@" "${time_limit[@]}" &
launcher=$!
trap 'signalled=true; kill -USR1 "$launcher" 2>/dev/null' USR1 TERM
until
  wait "$launcher"
  status=$?
  ! kill -0 "$launcher" 2>/dev/null
do :; done

# A launcher that SLURM terminated does not report the ranks' 75.
if ((status == 75)) || { $signalled && ((status != 0)); }; then
  job=$(scontrol show job "$SLURM_JOB_ID")
  if ((${SLURM_RESTART_COUNT:-0} >= most_requeues)); then
    echo "Unfinished after $most_requeues requeues. Submit it again to go on." >&2
  elif [[ $job == *JobState=RUNNING* || $job == *PreemptTime=[0-9]* ]]; then
    scontrol requeue "$SLURM_JOB_ID"
  fi
fi
exit "$status"
