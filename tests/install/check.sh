#!/usr/bin/env bash
# Uses throng as another project would, from a temporary folder outside the checkout.
# Usage: check.sh BUILD_FOLDER CHECK...    where a check is install, subdirectory, tarball, deb, git, shared or wheel.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$root/tests/install/consumer" "$work"
cd "$work"
export XDG_CACHE_HOME=$work/cache

fail() { echo "FAILED: $*" >&2 && exit 1; }
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" && fail "$*"; }; }
configure() { quietly cmake -S consumer -B "$@" -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON; }
without() { printf -- '-DCMAKE_DISABLE_FIND_PACKAGE_%s=ON\n' "$@"; }
mapfile -t without_extras < <(without draco OpenEXR nlohmann_json glfw3 CLI11 Bullet GTest)

# A pyramid, two metres tall.
printf 'v %s\n' '-0.4 0 -0.4' '0.4 0 -0.4' '0.4 0 0.4' '-0.4 0 0.4' '0 2 0' >model.obj
printf 'f %s\n' '1 2 3 4' '2 1 5' '3 2 5' '4 3 5' '1 4 5' >>model.obj

draws_a_crowd() {
  rm -f crowd.png
  quietly "$1"
  [[ -s crowd.png ]] || fail "$1 wrote no picture"
}

links_no_importer() {
  quietly "$1"
  if { ldd "$1" && nm -C "$1"; } | grep -iE 'tinyobj|tinygltf|draco|glfw'; then fail "$1 links more than the stage"; fi
}

# Where the system allows it, the command runs with an empty folder mounted over the checkout, for it alone.
runs_a_demo() {
  local hide=()
  if grep -rlIF -e "$root/" -e "$build/" "$1"; then fail "these installed files name the checkout"; fi
  # shellcheck disable=SC2016
  local script='mount -t tmpfs none "$0" && exec "$@"'
  if unshare -rm sh -c "$script" "$root" true 2>/dev/null; then
    hide=(unshare -rm sh -c "$script" "$root")
  else
    echo "The checkout cannot be hidden on this system, and stays in reach."
  fi
  rm -f demo.png
  quietly "${hide[@]}" "$1/bin/throng" demo stadium --count 50 --size 64x36 --samples 1 --shadows none -o demo.png
  [[ -s demo.png ]] || fail "the demo wrote no picture"
}

serves_the_stage_alone() {
  rm -rf stage
  configure stage -DCMAKE_PREFIX_PATH="$1" -DCOMPONENTS=stage "${without_extras[@]}" "$(without meshoptimizer)"
  quietly cmake --build stage
  links_no_importer stage/stage_only
}

serves_cmake() {
  rm -rf all
  configure all -DCMAKE_PREFIX_PATH="$1"
  quietly cmake --build all --target crowd shot walkers
  quietly all/walkers
  draws_a_crowd all/shot
}

follows_the_tutorials() {
  local page
  for page in building evacuation game; do CMAKE_PREFIX_PATH=$1 quietly "$root/tests/tutorials/follow.sh" "$page" "$1/bin"; done
}

serves_pkg_config() {
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$(dirname "$(find "$1" -name throng-figure.pc)") \
    pkg-config --cflags --libs throng-formats throng-renderer)
  quietly "${CXX:-c++}" -std=c++20 consumer/crowd.cpp -o crowd "${flags[@]}"
}

serves_c() {
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$(dirname "$(find "$1" -name throng-c.pc)") pkg-config --cflags --libs throng-c)
  quietly "${CC:-cc}" -std=c99 "$root/examples/walking_crowd.c" -o walking_crowd "${flags[@]}"
}

# completes PREFIX EXPECTED WORD...: the completions of the last word are these.
completes() {
  local COMP_WORDS=("$1/bin/throng" "${@:3}") COMP_CWORD=$(($# - 2)) COMPREPLY=()
  # shellcheck source=packaging/throng.bash
  source "$1/share/bash-completion/completions/throng"
  _throng "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  [[ ${COMPREPLY[*]} == "$2" ]] || fail "\"${*:3}\" completes to \"${COMPREPLY[*]}\", and not to \"$2\""
}

serves_the_shell() {
  completes "$1" 'bake bench' b
  completes "$1" swarm --device 0 bench sw
  completes "$1" --shadows demo --sha
  completes "$1" --validate demo --val
  completes "$1" 'cascades blob none' demo --shadows ''
  completes "$1" stadium demo stad
  completes "$1" '' demo -o ''
  local option manual
  manual=$(sed -n '/^\.SS throng bench crowd/,/^\.S/ s/\\-/-/gp' "$1/share/man/man1/throng.1")
  for option in $("$1/bin/throng" bench crowd --help | grep -oE -e '--[a-z-]+' | grep -vx -e --help); do
    [[ $manual == *"$option"* ]] || fail "the manual lacks $option"
  done
}

check_install() {
  quietly cmake --install "$build" --prefix "$work/first"
  mv first moved
  [[ -f moved/include/throng/glsl/motion.glsl ]] || fail "the shader includes are missing"
  if diff -rq "$build/generated/include" moved/include | grep -v '^Only in moved'; then fail "a generated include is missing"; fi
  serves_the_shell "$work/moved"
  serves_the_stage_alone "$work/moved"
  serves_cmake "$work/moved"
  draws_a_crowd all/crowd
  serves_pkg_config "$work/moved"
  serves_c "$work/moved"
  if cmake -S consumer -B all -DCOMPONENTS=formats "$(without draco)" >log 2>&1; then fail "formats was found without Draco"; fi
  grep -q 'throng::formats needs the CMake package draco' log || fail "the missing package is not named: $(cat log)"
}

check_subdirectory() {
  configure inner -DFOLDER="$root" "${without_extras[@]}"
  if grep -E '"file": .*/(tests|apps|examples|src/formats)/' inner/compile_commands.json; then fail "more than the libraries is built"; fi
  if grep '"command": .*stage_only' inner/compile_commands.json | grep -E -e ' -[DWfO]'; then fail "throng's flags reach its user"; fi
  quietly cmake --install inner --prefix "$work/nothing"
  [[ ! -e nothing ]] || fail "throng adds to its user's install"
  configure server -DFOLDER="$root" -DTHRONG_BUILD_STAGE=OFF "$(without Vulkan)"
  if grep GLSLC server/CMakeCache.txt; then fail "the libraries that do not draw look for glslc"; fi
}

check_tarball() {
  mkdir tarball
  tar -xzf "$build"/packages/throng-*.tar.gz -C tarball --strip-components 1
  runs_a_demo "$work/tarball"
  follows_the_tutorials "$work/tarball"
  serves_pkg_config "$work/tarball"
  draws_a_crowd ./crowd
}

check_deb() {
  dpkg-deb --extract "$build"/packages/throng_*.deb deb
  # This machine built the package, so it has everything that the package rightly asks for.
  quietly dpkg-checkbuilddeps -d "$(dpkg-deb --field "$build"/packages/throng_*.deb Depends)" <(echo 'Source: throng')
  runs_a_demo "$work/deb/usr"
  serves_c "$work/deb/usr"
  LD_LIBRARY_PATH=$(dirname "$(find "$work/deb" -name libthrong.so)") quietly ./walking_crowd
  serves_the_stage_alone "$work/deb/usr"
  serves_cmake "$work/deb/usr"
  draws_a_crowd all/crowd
}

# Builds the last commit, without optimisation. Arguments are a folder and CMake's options.
fetch() {
  configure "$@" -DGIT_URL="file://$root" -DGIT_TAG="$(git -C "$root" rev-parse HEAD)" -DTHRONG_BUILD_FORMATS=ON -DTHRONG_BUILD_SCENE=ON \
    -DTHRONG_PRECOMPILE=ON
  quietly cmake --build "$1"
  draws_a_crowd "$1/crowd"
  links_no_importer "$1/stage_only"
}

check_git() { fetch fetched; }

check_shared() {
  fetch shared -DBUILD_SHARED_LIBS=ON -DTHRONG_INSTALL=ON
  quietly cmake --install shared --prefix "$work/installed"
  rm -rf shared
  serves_the_stage_alone "$work/installed"
  serves_cmake "$work/installed"
  draws_a_crowd all/crowd
  local name
  while read -r name; do
    grep -rqwF -e "$name" "$root/include" || fail "$name is exported, and is in no public header"
  done < <(find installed -name 'libthrong_*.so' -exec nm -DC --defined-only -j {} + |
    sed -E 's/^(typeinfo( name)?|vtable) for //; s/(operator|[[(<]).*//' | tr -s ':~' '\n' | sort -u)
}

# pip builds the last commit into a wheel, and installs that, in a Python from conda-forge.
check_wheel() {
  command -v micromamba >/dev/null || { echo "wheel: SKIPPED, since micromamba is not installed" && return; }
  quietly micromamba create --yes --prefix "$work/python" --override-channels --channel conda-forge \
    python=3.12 pip scikit-build-core pybind11 numpy pandas
  local pip=("$work/python/bin/python" -m pip --disable-pip-version-check)
  quietly "${pip[@]}" wheel --no-deps --no-build-isolation --wheel-dir wheels \
    "git+file://$root@$(git -C "$root" rev-parse HEAD)"
  quietly "${pip[@]}" install --no-index wheels/throng-*.whl
  quietly python/bin/python -c "import pandas, runpy, sys, throng
scene = runpy.run_path(sys.argv[1])['scene']
assert pandas.DataFrame(throng.simulate(scene)).groupby('frame').size().max() == 100" "$root/examples/evacuation.py"
  [[ -s evacuation.mp4 ]] || fail "the example wrote no film"
  quietly python/bin/throng demo stadium --count 50 --size 64x36 --samples 1 --shadows none -o demo.png
}

for check in "${@:2}"; do
  SECONDS=0
  "check_$check"
  echo "$check: ok ($SECONDS s)"
done
