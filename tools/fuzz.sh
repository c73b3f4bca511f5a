#!/usr/bin/env bash
# Builds the targets in tests/fuzz with libFuzzer and the sanitizers, and runs one or all. It stops at the first finding.
# Usage: fuzz.sh [TARGET|all] [SECONDS]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

read -ra targets < <(sed -n 's/^set(targets \(.*\))$/\1/p' tests/fuzz/CMakeLists.txt)
wanted=${1:-all}
seconds=${2:-600}
if [[ " all ${targets[*]} " != *" $wanted "* || ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: ./dev fuzz [TARGET] [SECONDS], where TARGET is one of: all ${targets[*]}" >&2
  exit 2
fi
[[ $wanted == all ]] || targets=("$wanted")

flags='-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
cmake -S . -B build-fuzz -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER="$(command -v clang++-22 || command -v clang++-19 || echo clang++)" \
  -DCMAKE_BUILD_TYPE=Fuzz -DCMAKE_CXX_FLAGS="$flags" -DTHRONG_PRECOMPILE=ON -DTHRONG_INSTALL=OFF >/dev/null
cmake --build build-fuzz --target "${targets[@]/#/fuzz_}"

# The corpus is kept, so each run goes on from the last. Give a finding's file to the program to see it again.
for target in "${targets[@]}"; do
  corpus=build-fuzz/corpus/$target
  mkdir -p "$corpus"
  "build-fuzz/bin/fuzz_$target" --seed-into="$corpus"
  # As in sanitize.sh, a Vulkan driver's own leaks are passed over.
  LSAN_OPTIONS="print_suppressions=0:suppressions='$PWD/tools/sanitizer-leaks.txt'" UBSAN_OPTIONS=print_stacktrace=1 "build-fuzz/bin/fuzz_$target" "$corpus" -max_total_time="$seconds" -timeout=30 \
    -malloc_limit_mb=1024 -artifact_prefix="build-fuzz/$target-" -print_final_stats=1
done
