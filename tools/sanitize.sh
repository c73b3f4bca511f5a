#!/usr/bin/env bash
# Builds everything with sanitizers, and runs the tests. Any report fails its test.
# Usage: sanitize.sh address|thread [CTEST_OPTION...]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

preset=${1:-}
if [[ $preset != address && $preset != thread ]]; then
  echo "usage: ./dev sanitize address|thread [CTEST_OPTION...]" >&2
  exit 2
fi
CXX=$(command -v clang++-22 || command -v clang++-19 || echo clang++) cmake --preset "$preset" --log-level=WARNING >/dev/null
cmake --build "build-$preset"

# A request for too much memory is an error that throng reports, and tests make such requests.
# Only an allocation's direct caller is recorded, so that a leak of ours is never taken for a driver's.
export ASAN_OPTIONS=allocator_may_return_null=1:malloc_context_size=2${ASAN_OPTIONS:+:$ASAN_OPTIONS}
export LSAN_OPTIONS="print_suppressions=0:suppressions='$PWD/tools/sanitizer-leaks.txt'"
export UBSAN_OPTIONS=print_stacktrace=1
# The Vulkan drivers are not instrumented, so their own synchronisation cannot be seen.
export TSAN_OPTIONS=halt_on_error=1:allocator_may_return_null=1:ignore_noninstrumented_modules=1
ctest --test-dir "build-$preset" --parallel "$(getconf _NPROCESSORS_ONLN)" --output-on-failure --no-tests=error "${@:2}"
