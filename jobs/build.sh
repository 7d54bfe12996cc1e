#!/usr/bin/env bash
# Builds into build/. On Debian and Ubuntu it first installs the packages that are missing.
# Usage: jobs/build.sh [GROUP...] [-DOPTION=VALUE...], with GROUPs from cmake/debian-packages.txt.
set -euo pipefail
cd "$(dirname "$0")/.."

groups=build
options=()
for word in "$@"; do
  if [[ $word == -* ]]; then options+=("$word"); else groups+="|$word"; fi
done

# An active conda environment brings its own libraries.
if command -v apt-get >/dev/null && [[ ! -e ${CONDA_PREFIX:-/none}/bin/mpicc ]]; then
  missing=()
  read -ra packages < <(sed -nE "s/^($groups)://p" cmake/debian-packages.txt | xargs)
  for package in "${packages[@]}"; do
    state=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $state == installed ]] || missing+=("$package")
  done
  if ((${#missing[@]} > 0)); then
    echo "Installing ${missing[*]}" >&2
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  fi
fi

[[ -e build/CMakeCache.txt ]] || options=(-G Ninja -DCMAKE_UNITY_BUILD=ON "${options[@]}")
cmake -S . -B build --log-level=WARNING "${options[@]}"
cmake --build build --parallel "$(nproc)"
