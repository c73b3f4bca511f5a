#!/usr/bin/env bash
# Cross-builds throng for Windows, packs it, and tests it under Wine. `./dev windows` first installs what it needs.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
out=$root/build-windows
export THRONG_WINDOWS_PREFIX=$out/prefix WINEPREFIX=$out/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='

# Wine's Vulkan needs a display, even to draw into a file.
[[ -n ${THRONG_HAS_XVFB:-} ]] || THRONG_HAS_XVFB=1 exec xvfb-run --auto-servernum "$0" "$@"

# Started now, Wine's services cannot inherit a pipe that the build then waits on for ever.
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill' EXIT
wineboot >/dev/null 2>&1

"$root/tools/windows/libraries.sh" "$out/sources"
cmake -S "$root" --preset release -B "$out/throng" --toolchain "$root/tools/windows/toolchain.cmake" --log-level=WARNING \
  -DTHRONG_INSTALL=OFF >/dev/null
cmake --build "$out/throng"

rm -rf "$out/zip" "$out/throng-windows.zip"
mkdir -p "$out/zip/throng"/{bin,lib,include/throng}
cd "$out/zip/throng"
for file in throng.exe throng.dll; do x86_64-w64-mingw32-strip -o "bin/$file" "$out/throng/bin/$file"; done
cp "$out/throng/c/libthrong.dll.a" lib
cp "$root/include/throng/throng.h" include/throng
cp -r "$root"/{README.md,LICENSE,docs} "$THRONG_WINDOWS_PREFIX/licences" .
mkdir examples && cp -r "$root"/examples/{scenes,tutorials} examples
cp /usr/share/doc/mingw-w64-common/copyright licences/mingw-w64.txt
cd .. && zip -qr "$out/throng-windows.zip" throng

ctest --test-dir "$out/throng" --parallel "$(getconf _NPROCESSORS_ONLN)" --output-on-failure --no-tests=error "$@"
"$root/tests/windows/check.sh" "$out/throng-windows.zip" "$out/throng/bin" "$root/build/bin/throng"
echo "dev: made $out/throng-windows.zip"
