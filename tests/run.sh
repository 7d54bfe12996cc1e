#!/usr/bin/env bash
# Builds and runs the tests. Any arguments are passed on to jobs/build.sh.
#   ABSTRATA_TEST_DATA    a folder of public data sets; the tests that need it are skipped without
#   ABSTRATA_TEST_SYSTEM  if set, also the tests that need root: SLURM, two hosts, a full disk
set -euo pipefail
cd "$(dirname "$0")/.."

jobs/build.sh test -DABSTRATA_TESTS=ON "$@"
# Tests run side by side, and threads that spin would hold up those that they wait for.
OMP_WAIT_POLICY=passive ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error

# Debian's Python, which sees Debian's packages.
python=/usr/bin/python3
[[ ! -e ${CONDA_PREFIX:-/none}/bin/pytest ]] || python=$CONDA_PREFIX/bin/python
"$python" -m pytest -q -rs --numprocesses=2 tests/end_to_end
