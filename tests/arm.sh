#!/usr/bin/env bash
# Cross-compiles the kernels for 64-bit Arm, and runs their tests and that of the released bits under
# qemu. On Debian it needs g++-aarch64-linux-gnu and qemu-user; Arm's libraries go into build/arm.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/build/arm
root=$work/root

if [[ ! -d $root ]]; then
  mkdir -p "$work/lists/partial"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$work"
    -o Dir::State::Lists="$work/lists" -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" download \
    lib{hwy1,hwy-dev,xxhash-dev,fmt-dev,gtest-dev,gmock-dev,rapidcheck-dev}:arm64)
  for package in "$work"/*.deb; do dpkg-deb --extract "$package" "$root"; done
fi

cmake -S tests/arm -B "$work/build" -G Ninja --log-level=WARNING -DCMAKE_SYSTEM_NAME=Linux \
  -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
  -DCMAKE_UNITY_BUILD=ON -DARM_ROOT="$root"
cmake --build "$work/build" --parallel "$(nproc)"
RC_PARAMS="seed=1 max_success=20" qemu-aarch64 -L /usr/aarch64-linux-gnu \
  -E LD_LIBRARY_PATH="$root/usr/lib/aarch64-linux-gnu" "$work/build/bin/test_arm" --gtest_brief=1
