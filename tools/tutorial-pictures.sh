#!/usr/bin/env bash
# Makes the tutorials' pictures in docs/images, from the files that their pages give.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
images=$root/docs/images
THRONG_TUTORIAL_FOLDER=$(mktemp -d)
export THRONG_TUTORIAL_FOLDER
trap 'rm -rf "$THRONG_TUTORIAL_FOLDER"' EXIT
cd "$THRONG_TUTORIAL_FOLDER"

for page in game evacuation; do "$root/tests/tutorials/follow.sh" "$page" "$root/build/bin"; done
cp results/remaining.svg "$images/evacuation.svg"
cp results/density-2.svg "$images/evacuation-density.svg"

# The page's own films would take an hour.
awk '/^```/ { inside = !inside && $0 == "```jsonc"; next } inside' "$root/docs/tutorials/building.md" >dusk.json
"$root/build/bin/throng" render dusk.json --size 1600x900 --quality high --samples 24 -o atrium.png
for name in atrium squads; do ffmpeg -loglevel error -y -i "$name.png" -pix_fmt yuvj444p -q:v 4 "$images/$name.jpg"; done
