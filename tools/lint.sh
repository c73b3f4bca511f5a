#!/usr/bin/env bash
# Runs the named checks, all of them even if one fails. `./dev lint` first installs and builds what they need.
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Prints our files that match the `find` expression, each ended by a zero byte.
sources() {
  find . \( -name .git -o -name node_modules -o -path ./build -o -path './build-*' \) -prune -o -type f \( "$@" \) -print0
}

formatted_sources() {
  sources -name '*.[ch]pp' -o -name '*.[ch]' -o -name '*.glsl' -o -name '*.comp' -o -name '*.vert' -o -name '*.frag'
}

check_reformat() { formatted_sources | xargs -0 clang-format -i; }

check_format() { formatted_sources | xargs -0 clang-format --dry-run --Werror; }

check_includes() { tools/check-includes.sh; }

check_shell() { sources -name '*.sh' -o -path ./dev -o -path ./.ci/run | xargs -0 shellcheck --external-sources; }

check_js() {
  local bin=node_modules/.bin
  sources -name '*.js' -o -name '*.mjs' | xargs -0 "$bin/eslint" --max-warnings 0 &&
    "$bin/tsc" --project .
}

check_python() {
  sources -name '*.py' -o -name '*.pyi' | xargs -0 /usr/bin/python3 -m flake8 --max-line-length 120 --extend-ignore E704 &&
    /usr/bin/python3 -m mypy --cache-dir build/mypy python/throng examples
}

check_tidy() {
  # A command for each file, with no precompiled headers, and the generated headers of the real build.
  cmake --preset release -B build/tidy --log-level=WARNING -DTHRONG_PRECOMPILE=OFF -DTHRONG_BUILD_PYTHON=ON >/dev/null || return
  sed -i "s|/build/tidy|/build|g" build/tidy/compile_commands.json
  sources -name '*.cpp' -not -path './tests/windows/*' | xargs -0 -n 1 dirname | sort -u | xargs -d '\n' -n 1 -P "$(getconf _NPROCESSORS_ONLN)" tools/tidy-folder.sh
}

status=0
for check in "$@"; do
  SECONDS=0
  if "check_$check"; then verdict=ok; else verdict=FAILED status=1; fi
  echo "lint $check: $verdict ($SECONDS s)"
done
((status == 0))
