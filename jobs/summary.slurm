#!/usr/bin/env bash
# Writes NAME-summary.txt, NAME-summary.csv and, where gnuplot is installed, NAME-report/ beside the
# results file NAME.h5. Submit it with submit.sh.
#SBATCH --job-name=abstrata-summary

# shellcheck source=jobs/site.sh
source "${ABSTRATA_SITE:?names the site settings; submit.sh sets it}" || exit 2
load_environment

# The summary of a study with failed tasks is still written, and then exits with 1.
status=0
results=$1
name=${results%.h5}
abstrata-summary "$results" >"$name-summary.txt" || status=$?
abstrata-summary "$results" --csv >"$name-summary.csv" || status=$?
if command -v gnuplot >/dev/null; then
  abstrata-summary "$results" --report "$name-report" || status=$?
fi
exit "$status"
