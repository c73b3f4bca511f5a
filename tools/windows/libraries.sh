#!/usr/bin/env bash
# Builds throng's dependencies for Windows, as archives, from Debian's source packages. It skips what it has built.
# Usage: THRONG_WINDOWS_PREFIX=FOLDER libraries.sh WORK_FOLDER
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
prefix=${THRONG_WINDOWS_PREFIX:?}
mkdir -p "$1/lists/partial" "$prefix"/{include,lib/pkgconfig,licences}
cd "$1"
work=$PWD

# A private list of sources, which needs no root and leaves the system's own alone.
apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$work/lists"
  -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
if [[ ! -f listed ]]; then
  # shellcheck disable=SC2016
  apt-get indextargets --format 'deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI) $(RELEASE) main' \
    'Origin: Debian' | sort -ru >sources.list
  "${apt[@]}" update
  touch listed
fi

with_cmake() {
  cmake -S "$1" -B out -G Ninja --toolchain "$here/toolchain.cmake" --install-prefix "$prefix" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG -w' -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:2}"
  cmake --build out --target install
}

# describe MODULE LINKER_FLAGS [COMPILER_FLAGS], where a library has no pkg-config file, or one that is wrong for archives.
describe() {
  printf 'Name: %s\nDescription: %s\nVersion: 0\nLibs: -L%s %s\nCflags: %s\n' "$1" "$1" "$prefix/lib" "$2" "${3:-}" \
    >"$prefix/lib/pkgconfig/$1.pc"
}

# by_hand NAME FILE..., for libraries that are a few files and no build system.
by_hand() {
  x86_64-w64-mingw32-gcc-posix -O2 -DNDEBUG -w -I"$prefix/include/stb" -c "${@:2}"
  x86_64-w64-mingw32-ar rcs "$prefix/lib/lib$1.a" ./*.o
  describe "$1" "-l$1" "-I$prefix/include/$1"
}

stb() {
  cp -r /usr/include/stb "$prefix/include"
  printf '#include <%s.h>\n' string stb_image stb_image_write stb_dxt >all.c
  by_hand stb -DSTB_{IMAGE,IMAGE_WRITE,DXT}_IMPLEMENTATION all.c
}

imgui() {
  install -D -t "$prefix/include/imgui" imgui.h imconfig.h
  by_hand imgui imgui{,_draw,_tables,_widgets}.cpp
}

sqlite3() {
  ./configure --disable-tcl && make sqlite3.c && rm -f ./*.o
  install -D -t "$prefix/include/sqlite3" sqlite3.h
  by_hand sqlite3 -DSQLITE_OMIT_LOAD_EXTENSION sqlite3.c
}

hdf5() {
  # The digits of long double and __float128, which its configuration cannot find out for another system.
  mkdir out && printf '21;33;' >out/pac_Cconftest.out
  sed -i '/<sys.wait.h>\|<pwd.h>/d' src/H5private.h # It takes MinGW for POSIX.
  with_cmake . -DHDF5_BUILD_{TOOLS,UTILS,EXAMPLES,HL_LIB,CPP_LIB}=OFF -DHDF5_ENABLE_Z_LIB_SUPPORT=ON \
    -DHDF5_DISABLE_COMPILER_WARNINGS=ON
  describe hdf5 '-lhdf5 -lz'
}

geos() {
  with_cmake . -DGEOS_BUILD_DEVELOPER=OFF -DBUILD_{GEOSOP,DOCUMENTATION}=OFF -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG -w'
  describe geos '-lgeos_c -lgeos'
}

expat() {
  sed -i 's/^#cmakedefine XML_DTD$/& 1/' expat/expat_config.h.cmake # Debian's patches compare it with 1.
  with_cmake expat -DEXPAT_BUILD_{TOOLS,EXAMPLES,TESTS,DOCS}=OFF
}

onetbb() {
  # Even as an archive, it would have our DLL export its functions.
  sed -i 's/__declspec(dllexport)//' include/oneapi/tbb/detail/_export.h
  with_cmake . -DTBB_{TEST,STRICT}=OFF -DTBBMALLOC_BUILD=OFF -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
  describe tbb -ltbb12
}

# package SOURCE_PACKAGE COMMAND..., which runs in the unpacked source.
package() {
  [[ ! -f $prefix/licences/$1.txt ]] || return 0
  echo "dev: building $1 for Windows" >&2
  rm -rf "${work:?}/$1" && mkdir "$work/$1"
  trap 'tail -n 30 "$work/log" >&2' EXIT
  (
    cd "$work/$1"
    "${apt[@]}" source "$1"
    cd ./*/
    "${@:2}"
    cp debian/copyright "$prefix/licences/$1.txt"
  ) >"$work/log" 2>&1
  trap - EXIT
  rm -rf "${work:?}/$1"
}

# These are headers alone, which are the same for every system.
for name in libglm-dev nlohmann-json3-dev libcli11-dev libutfcpp-dev libvulkan-dev; do
  dpkg --listfiles "$name" | sed -n 's|^/usr/\(include/.*\)|\1|p; s|^/usr/\(share/cmake/.*\)|\1|p' |
    tar -C /usr --no-recursion -cT - | tar -C "$prefix" -x
  cp "/usr/share/doc/$name/copyright" "$prefix/licences/$name.txt"
done
cp /usr/share/doc/libz-mingw-w64-dev/copyright "$prefix/licences/zlib.txt"
cp /usr/x86_64-w64-mingw32/lib/libz.a "$prefix/lib" # Here it is found before the DLL beside it.
describe zlib -lz

# GCC 12's paths give out UTF-8, but take in a char as a character. This copy of the header takes in UTF-8 too.
mkdir -p "$prefix/mended/bits"
sed 's/struct _UCvt : std::codecvt<wchar_t, char, std::mbstate_t>/struct _UCvt : std::codecvt_utf8_utf16<wchar_t>/' \
  /usr/lib/gcc/x86_64-w64-mingw32/*-posix/include/c++/bits/fs_path.h >fs_path.h
cmake -E copy_if_different fs_path.h "$prefix/mended/bits"

package libstb stb
package imgui imgui
package sqlite3 sqlite3
package fmtlib with_cmake . -DFMT_{TEST,DOC}=OFF
package libzstd with_cmake build/cmake -DZSTD_BUILD_{PROGRAMS,SHARED}=OFF -DZSTD_LEGACY_SUPPORT=OFF
package xxhash with_cmake cmake_unofficial -DXXHASH_BUILD_XXHSUM=OFF
package onetbb onetbb
package meshoptimizer with_cmake .
package tinyobjloader with_cmake .
package expat expat
package highway with_cmake . -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
package recastnavigation with_cmake . -DRECASTNAVIGATION_{DEMO,TESTS,EXAMPLES}=OFF
package glfw3 with_cmake . -DGLFW_BUILD_{EXAMPLES,TESTS,DOCS}=OFF
package googletest with_cmake .
package libwebp with_cmake . -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,LIBWEBPMUX,WEBPMUX,EXTRAS}=OFF
package imath with_cmake . -DPYTHON=OFF -DDOCS=OFF
package openexr with_cmake . -DOPENEXR_{BUILD_TOOLS,INSTALL_EXAMPLES}=OFF
package hdf5 hdf5
package bullet with_cmake . -DBUILD_{BULLET2_DEMOS,BULLET3,CPU_DEMOS,OPENGL3_DEMOS,EXTRAS,UNIT_TESTS,ENET,CLSOCKET}=OFF \
  -DINSTALL_LIBS=ON -DCMAKE_DISABLE_FIND_PACKAGE_OpenGL=ON
package draco with_cmake .
package geos geos
