#!/usr/bin/env bash
# Checks that includes, in C++ and in shaders, run only in the directions that the table allows.
# Usage: check-includes.sh [PROJECT_ROOT]
set -euo pipefail
cd "${1:-$(dirname "${BASH_SOURCE[0]}")/..}"

# The folders under src/, and which others each may include. Every folder may include itself and the public headers.
table='
  base:
  kernel:   base
  figure:   base kernel
  tracks:   base kernel figure
  source:   base
  builtin:  base source
  humanoid: base source
  edit:     base source humanoid
  voxel:    base source
  bake:     base kernel figure source humanoid edit voxel
  json:     base
  formats:  base source voxel json
  recipe:   base source humanoid edit json
  export:   base kernel figure formats
  board:    base
  tables:   base
  floor:    base tables
  walk:     base floor
  recording: base tables floor
  gait:     base tables floor
  survey:   base floor
  scene:    base kernel figure tracks edit json recipe tables floor recording
  usd:      base kernel figure tracks export scene
  gpu:      base kernel
  store:    base kernel figure tracks gpu
  motion:   base kernel figure gpu store
  draw:     base kernel figure gpu store
  stage:    base kernel figure gpu store motion draw
  layer:    base
  renderer: base kernel gpu
  gpu_walk: base kernel floor walk gait gpu store motion renderer
  film:     base floor scene
'

# The same for apps/, which may include nothing under src/.
apps_table='
  shows:
  benchmarks:
  replay:     shows
  demos:      shows
  viewer:     shows
  cli:        shows benchmarks replay demos viewer
'

declare -A allowed allowed_in_apps
while read -r folder others; do
  [[ -z $folder ]] || allowed[${folder%:}]=" ${folder%:} $others "
done <<<"$table"
while read -r folder others; do
  [[ -z $folder ]] || allowed_in_apps[${folder%:}]=" ${folder%:} $others "
done <<<"$apps_table"

is_private() { [[ $1 == */* ]] && [[ -d src/${1%%/*} || -v allowed[${1%%/*}] ]]; }

# Each `objection_` function takes a file, an included path, and its opening quote or angle bracket.
objection_in_public_header() {
  if [[ $2 == vulkan/* ]]; then
    [[ $1 == include/throng/@(vulkan|device).hpp ]] || echo "only throng/vulkan.hpp and throng/device.hpp may include Vulkan's headers"
  elif [[ $2 != throng/* && $1:$2 != *.h:std@(def|int).h && ($3 == '"' || $2 == *[./]*) ]]; then
    echo "a public header may include only public headers and the standard library"
  fi
}

objection_in_library() {
  local folder=${1#src/} target=${2%%/*}
  folder=${folder%%/*}
  if [[ ! -v allowed[$folder] ]]; then
    echo "src/$folder is not in the table in tools/check-includes.sh"
  elif is_private "$2"; then
    [[ ${allowed[$folder]} == *" $target "* ]] || echo "src/$folder may not include src/$target"
  elif [[ $3 == '"' && -f ${1%/*}/$2 ]]; then
    echo "write its path from src/, as \"folder/file\""
  fi
}

objection_in_client() {
  local folder=${1#apps/} target=${2%%/*}
  folder=${folder%%/*}
  if [[ $2 == src/* ]] || is_private "$2"; then
    echo "${1%%/*}/ may include only the library's public headers"
  elif [[ $1 == apps/* && ! -v allowed_in_apps[$folder] ]]; then
    echo "apps/$folder is not in the table in tools/check-includes.sh"
  elif [[ $1 == apps/* && $2 == */* && -v allowed_in_apps[$target] && ${allowed_in_apps[$folder]} != *" $target "* ]]; then
    echo "apps/$folder may not include apps/$target"
  fi
}

objection() {
  if [[ /$2 == */../* ]]; then
    echo "a path may not climb with \"..\""
  elif [[ $1 == include/* ]]; then
    objection_in_public_header "$@"
  elif [[ $1 == src/* ]]; then
    objection_in_library "$@"
  else
    objection_in_client "$@"
  fi
}

status=0
directive='[[:space:]]*#[[:space:]]*include[[:space:]]*(["<])([^">]+)'
for top in include src apps c python examples; do
  [[ -d $top ]] || continue
  while IFS=: read -r file line text; do
    [[ $text =~ $directive ]]
    path=${BASH_REMATCH[2]}
    reason=$(objection "$file" "$path" "${BASH_REMATCH[1]}")
    [[ -n $reason ]] || continue
    echo "$file:$line: includes $path: $reason" >&2
    status=1
  done < <(grep -rnIE "^$directive" "$top" --exclude='*.md')
done
exit "$status"
