#!/usr/bin/env bash
# Times `throng replay` on a generated file of 100,000 people and ten million rows, and on a tenth of it.
# Fails if the whole takes more than 12 times the time or the memory of the tenth. Needs GNU time, and 300 MB of disk.
# Usage: replay.sh [THRONG]
set -euo pipefail
shopt -s inherit_errexit
throng=${1:-build/bin/throng}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# Everybody is there at once, for 100 frames, and walks their own way. Rows are in order of frame, as simulators write.
generate() {
  LC_ALL=C awk -v people="$1" 'BEGIN {
    print "# framerate: 10\n# id frame x/m y/m"
    side = int(sqrt(people))
    for (id = 0; id < people; id++) {
      dx[id] = (0.05 + id * 7 % 11 / 100) * cos(id * 2.4)
      dy[id] = (0.05 + id * 7 % 11 / 100) * sin(id * 2.4)
    }
    for (frame = 0; frame < 100; frame++)
      for (id = 0; id < people; id++)
        printf "%d %d %.3f %.3f\n", id, frame, id % side + frame * dx[id], int(id / side) + frame * dy[id]
  }' >"$folder/$1.txt"
}

# Prints the seconds and kilobytes of the quickest of $runs runs.
measure() {
  local run
  for ((run = 0; run < runs; run++)); do
    command time -f '%e %M' -o "$folder/measured" "$throng" replay "$@" >/dev/null
    cat "$folder/measured"
  done | LC_ALL=C sort -n | sed -n 1p
}

status=0
compare() {
  local tenth whole
  tenth=$(measure "$folder/10000.txt" "${@:2}")
  whole=$(measure "$folder/100000.txt" "${@:2}")
  LC_ALL=C awk -v step="$1" '{
    printf "| %s | %.2f s, %.0f MB | %.2f s, %.0f MB | %.1f, %.1f |\n", step, $1, $2 / 1000, $3, $4 / 1000, $3 / $1, $4 / $2
    exit $3 > 12 * $1 || $4 > 12 * $2
  }' <<<"$tenth $whole" || status=1
}

runs=1
generate 10000
generate 100000
measure "$folder/10000.txt" -o "$folder/warm.png" >/dev/null
printf '| Step | 10,000 people | 100,000 people | Ratios |\n|---|---|---|---|\n'
runs=3 compare 'Reading, best of three' --json
compare 'To the first picture' -o "$folder/still.png"
compare 'To the fifth picture' -o "$folder/film.png" --frames 0:4
exit "$status"
