#!/usr/bin/env bash
# Uses the zip under Wine as an artist would, with names that no single code page holds.
# Usage: check.sh ZIP WINDOWS_BIN_FOLDER LINUX_THRONG
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export LC_ALL=C.UTF-8
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/Jürgen の 群衆" && cd "$work/Jürgen の 群衆"
cmake -E tar xf "$1"
export XDG_CACHE_HOME=$work/cache
throng() { wine throng/bin/throng.exe "$@"; }
passed() { echo "windows: $*"; }
trap 'echo "windows: line $LINENO failed" >&2' ERR

throng bake builtin:blocky -o 'модель.throng' >/dev/null
throng bake builtin:zombie -o 'модель.throng' >/dev/null
throng info 'модель.throng' | grep '^модель.throng: ' >/dev/null
throng info 'модель.throng' | grep shamble >/dev/null
passed "a bake replaces a file, and names come back in UTF-8"

cat >'場面.json' <<'SCENE'
{"version": 1, "duration": 0.2, "floor": {"wkt": "POLYGON ((0 0, 12 0, 12 8, 0 8, 0 0))"},
 "areas": {"room": "POLYGON ((0 0, 6 0, 6 8, 0 8, 0 0))", "door": "POLYGON ((11 3, 12 3, 12 5, 11 5, 11 3))"},
 "crowds": [{"figure": "builtin:pedestrian", "count": 40, "layout": {"area": "room"}, "walk": {"route": "door"}},
            {"figure": "модель.throng", "count": 6, "layout": {"size": [4, 2], "position": [6, 0, 2]}}]}
SCENE
throng render '場面.json' --time 2 --size 640x360 -o 'εικόνα.png' >/dev/null
"$3" render '場面.json' --time 2 --size 640x360 -o linux.png >/dev/null
likeness=$(ffmpeg -i 'εικόνα.png' -i linux.png -lavfi psnr -f null - 2>&1 | sed -n 's/.*average:\([0-9inf]*\).*/\1/p')
[[ $likeness == inf || $likeness -ge 40 ]]
passed "a render matches Linux's, with a PSNR of $likeness dB"

throng simulate '場面.json' -o 'ίχνη.sqlite' | grep '40 of 40 people arrived' >/dev/null
throng replay 'ίχνη.sqlite' --json | grep '"people": *40' >/dev/null
passed "trajectories are written and read"

for _ in first again; do throng export '場面.json' --for usd -o 'έξοδος' >/dev/null; done
[[ $(ls -A 'έξοδος') == '場面_usd' && -s 'έξοδος/場面_usd/場面.usda' ]]
passed "an export replaces its folder"

[[ $(throng render 'модель.throng' --frames 0:2 --size 64x36 -o 'фильм 1.mp4' 2>&1 || true) == *'needs ffmpeg'* ]]
cp "$2/ffmpeg.exe" throng/bin
throng render 'модель.throng' --frames 0:2 --size 64x36 -o 'фильм 1.mp4' >/dev/null
[[ $(<'фильм 1.mp4') == $((3 * 64 * 36 * 4)) && -z $(find . -name '.throng-*.part') ]]
passed "ffmpeg's stand-in is started, and fed every frame"

x86_64-w64-mingw32-gcc-posix -std=c99 "$root/examples/walking_crowd.c" -Ithrong/include -Lthrong/lib -lthrong -o throng/bin/example.exe
wine throng/bin/example.exe | grep 'people are near the block' >/dev/null
x86_64-w64-mingw32-objdump -p throng/bin/throng.dll | sed -n '/Name Pointer. Table/,/^$/p' | grep '^\s\+\[' | grep -v '\] throng_' && exit 1
passed "the C example draws through the DLL, which exports nothing else"
