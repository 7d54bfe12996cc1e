#!/usr/bin/env bash
# Builds abstrata, runs a small study on real images, prints its summary and writes a report.
# The results go into the working directory.
set -euo pipefail
root=$(dirname "$(realpath "$0")")/..

"$root/jobs/build.sh" >&2

if ((EUID == 0)); then export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; fi
# One rank for each seed; their threads share the machine's cores.
mpirun --oversubscribe -n 3 "$root/build/bin/abstrata" run "$root/jobs/quickstart.toml"
"$root/build/bin/abstrata-summary" quickstart.h5
"$root/build/bin/abstrata-summary" quickstart.h5 --report quickstart-report
