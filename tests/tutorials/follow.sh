#!/usr/bin/env bash
# Follows a tutorial in a copy of examples/tutorials: it saves the files that the page gives, and runs its commands.
# Pictures, films and studies are made small, unless THRONG_TUTORIAL_FOLDER names a folder to work in and keep.
# Usage: follow.sh NAME BIN_FOLDER
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
page=$root/docs/tutorials/$1.md
bin=$2
work=${THRONG_TUTORIAL_FOLDER:-$(mktemp -d)}
[[ -n ${THRONG_TUTORIAL_FOLDER:-} ]] || trap 'rm -rf "$work"' EXIT
cp -r "$root/examples/tutorials/." "$work"
cd "$work"

blocks() { awk -v kind="\`\`\`$1" '/^```/ { inside = !inside && $0 == kind; next } inside' "$page"; }

# shellcheck disable=SC2317
throng() {
  local words=() word before=
  for word in "$@"; do
    case ${THRONG_TUTORIAL_FOLDER:+whole}$before in
      --frames) word=${word%:*}:$((${word%:*} + 1)) ;;
      --seeds) word=1 ;;
      --quality) word=medium ;;
    esac
    words+=("$word")
    before=$word
  done
  [[ $1 != render || -n ${THRONG_TUTORIAL_FOLDER:-} ]] || words+=(--size 160x90 --samples 1 --shadows none --error-px 4)
  "$bin/throng" "${words[@]}"
}

# The project's own build has made the program. The checks of the packages build it as the page says.
if [[ -x $bin/squads ]]; then
  # shellcheck disable=SC2317
  cmake() { mkdir -p out && ln -sf "$bin/squads" out; }
fi

blocks jsonc | awk '/^\/\/ [a-z]+\.json$/ { file = $2 } { print > file }'
while read -r line; do
  grep -qF -e "$line" squads.cpp || { echo "squads.cpp does not have: $line" >&2 && exit 1; }
done < <(blocks cpp)
eval "$(blocks sh)" | tee printed

case $1 in
  building) [[ -s first.png && -s dusk.mp4 && -s people_1201.exr ]] ;;
  # 18 m of exits and then 14, at the guidelines' 1.3 people a second for each metre, after the first 10 s.
  evacuation) awk -F, 'NR > 1 && ($3 < 10 + 5000 / 1.3 / ($1 == 1 ? 18 : 14) || $3 > 500 || $5 > 0) { exit 1 }' results/runs.csv &&
    grep -q '^  0 people crossed north' printed ;;
  game) grep -qE '^[1-9][0-9]* have come round .* and 0 are inside' printed ;;
esac
