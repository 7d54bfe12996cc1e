#!/usr/bin/env bash
# Runs a study, stops it before the time limit or on pre-emption, and requeues itself until the study
# is done. A failure, bad input or scancel ends it. Submit it with submit.sh.
#SBATCH --job-name=abstrata
#SBATCH --requeue
#SBATCH --open-mode=append

site=${1:?names the site settings. Submit with submit.sh} results=$3
# The ranks need what load_environment sets, even where the job was given no environment.
export PATH=$PATH:$2 SLURM_EXPORT_ENV=ALL
shift 3
# shellcheck source=jobs/site.sh
source "$site" || exit 2
load_environment

# Not squeue, which the user's $SQUEUE_* filter. A busy controller may need asking again.
describe_job() {
  for pause in 0 2 5; do
    sleep "$pause"
    SLURM_TIME_FORMAT=%s scontrol show job "$SLURM_JOB_ID" && return
  done
}

requeue() {
  local job
  job=$(describe_job)
  if ((${SLURM_RESTART_COUNT:-0} >= most_requeues)); then
    echo "The job has been requeued $most_requeues times, which is most_requeues." >&2
  elif [[ $job == *JobState=RUNNING* || $job == *PreemptTime=[0-9]* ]]; then
    scontrol requeue "$SLURM_JOB_ID" && return
  elif [[ $job == *Restarts=$((${SLURM_RESTART_COUNT:-0} + 1))[^0-9]* ]]; then
    return # It has been requeued already.
  fi
  echo "The study is unfinished, and the job was not requeued. To go on from where it stopped," \
    "run the same submit.sh command again." >&2
  return 1
}

finish() {
  rm -f "$results.queued"
  exit "$1"
}

# For a job that cannot stop by itself, because it is frozen or MPI never started.
requeue_after() {
  trap 'kill $!; exit' TERM
  sleep "$1" &
  wait
  echo "error: the job has not stopped, and its time is nearly up." >&2
  requeue
}

time_limit=() seconds=0 backstop=
end=$SLURM_JOB_END_TIME
[[ $(describe_job) =~ EndTime=([0-9]+|Unknown) ]] && end=${BASH_REMATCH[1]}
if [[ $end =~ ^[0-9]+$ ]]; then
  seconds=$((end - $(date +%s) - stop_margin))
  if ((seconds < 1)); then
    echo "error: the job's --time must be longer than stop_margin ($stop_margin s)." >&2
    finish 2
  fi
  time_limit=(--time-limit "$seconds")
  requeue_after $((seconds + stop_margin * 5 / 6)) &
  backstop=$!
elif [[ $end != Unknown ]]; then
  echo "warning: SLURM did not say when this job ends, so it cannot requeue itself in time." \
    "If it runs out of time, run the same submit.sh command again." >&2
fi

# Both launchers pass SIGUSR1 on to the ranks at once. Bash runs traps only while it waits.
signalled=false
launch abstrata run -o "$results" "$@" "${time_limit[@]}" &
launcher=$!
trap 'signalled=true; kill -USR1 "$launcher" 2>/dev/null' USR1 TERM
until
  wait "$launcher"
  status=$?
  ! kill -0 "$launcher" 2>/dev/null
do :; done
[[ -z $backstop ]] || kill "$backstop" 2>/dev/null

# A launcher that was terminated, or had to kill a rank, does not report the ranks' 75.
if ((status == 75)) || { $signalled && ((status != 0)); } ||
  ((status > 128 && seconds > 0 && SECONDS >= seconds)); then
  requeue && exit "$status"
fi
finish "$status"
