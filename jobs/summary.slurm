#!/usr/bin/env bash
# Writes NAME-summary.txt, NAME-summary.csv and, where gnuplot is installed, NAME-report/ beside the
# results file NAME.h5. Submit it with submit.sh.
#SBATCH --job-name=abstrata-summary

site=${1:?names the site settings. Submit with submit.sh} results=$3
export PATH=$PATH:$2
# The study's job may have been killed before it could remove this.
rm -f "$results.queued"
# shellcheck source=jobs/site.sh
source "$site" || exit 2
load_environment

# The summary of a study with failed tasks is still written, and then exits with 1.
status=0
name=${results%.h5}
abstrata-summary "$results" --all >"$name-summary.txt" || status=$?
abstrata-summary "$results" --csv >"$name-summary.csv" || status=$?
if command -v gnuplot >/dev/null; then
  abstrata-summary "$results" --report "$name-report" || status=$?
fi
exit "$status"
