# shellcheck shell=bash disable=SC2034
# What ./dev needs, by Debian 12's names, and how it is installed.

build_packages=(
  g++ cmake ninja-build pkg-config
  libvulkan-dev libvulkan1 glslc mesa-vulkan-drivers
  libglm-dev libfmt-dev libzstd-dev libxxhash-dev libmeshoptimizer-dev libcli11-dev nlohmann-json3-dev
  libdraco-dev libwebp-dev libstb-dev libtinyobjloader-dev libopenexr-dev zlib1g-dev libbullet-dev libsqlite3-dev
  libtbb-dev libutfcpp-dev libexpat1-dev libhdf5-dev libgeos-dev libhwy-dev librecast-dev
  libglfw3-dev libimgui-dev libfreetype-dev fonts-open-sans
)
# chromium-common carries SwiftShader, a second Vulkan driver.
test_packages=(ffmpeg parallel libgtest-dev libgmock-dev librapidcheck-dev vulkan-validationlayers chromium-common)
test_packages+=(libembree-dev libtinyexr-dev xvfb xauth xdotool chromium chromium-sandbox)
test_packages+=(python3-dev pybind11-dev python3-numpy python3-pytest)
windows_packages=(g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64 dpkg-dev make tcl zip xvfb xauth ffmpeg)
peer_packages=(chromium chromium-sandbox xvfb libegl1 libgles2 libgl1-mesa-dri)

on_path() { command -v "$1" >/dev/null; }

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]; }

# Prints those of the packages that are missing. Node.js often comes from elsewhere, and Debian's would then clash
# with it, so `node` and `npm` stand for programs on the PATH.
missing_packages() {
  local package
  for package in "$@"; do
    case $package in
      node) on_path node || echo nodejs ;;
      npm) on_path npm || echo npm ;;
      *) is_installed "$package" || echo "$package" ;;
    esac
  done
}

need_packages() {
  local package missing=() available=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  while read -r package; do missing+=("$package"); done < <(missing_packages "$@")
  ((${#missing[@]})) || return 0

  if ! on_path apt-get; then
    echo "dev: this needs your system's equivalents of these Debian packages: ${missing[*]}" >&2
    return 0
  fi
  if [[ $(id -u) != 0 ]]; then
    if ! on_path sudo; then
      echo "dev: packages are missing, and so is sudo. As root, run: apt-get update && apt-get install ${missing[*]}" >&2
      return 1
    fi
    apt=(sudo "${apt[@]}")
  fi

  echo "dev: installing ${missing[*]}" >&2
  "${apt[@]}" update >&2 || echo "dev: some package lists could not be updated" >&2
  for package in "${missing[@]}"; do
    if [[ $(LC_ALL=C apt-cache policy "$package") =~ Candidate:\ [0-9] ]]; then
      available+=("$package")
    else
      echo "dev: this system offers no package named $package; going on without it" >&2
    fi
  done
  ((${#available[@]} == 0)) || "${apt[@]}" install --yes --no-install-recommends "${available[@]}" >&2
}

# As need_packages, with N in each name for Clang's version. Debian 12 has 22 only among its security updates.
need_clang_packages() {
  [[ -n $(missing_packages "${@/N/22}") && -n $(missing_packages "${@/N/19}") ]] || return 0
  need_packages "${@/N/22}"
  [[ -z $(missing_packages "${@/N/22}") ]] || need_packages "${@/N/19}"
}

# Installs a folder's npm dependencies, unless that was done for the present package.json.
need_node_modules() {
  local stamp=$1/node_modules/.installed-package.json
  need_packages node npm ca-certificates
  if cmp -s "$1/package.json" "$stamp"; then return 0; fi
  (cd "$1" && npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error >&2)
  cp "$1/package.json" "$stamp"
}
