# shellcheck shell=bash
# Completion for throng. It reads the command's own help, so it knows every subcommand, option and choice.

_throng_subcommands() { sed -nE '/^Subcommands:/,$ s/^  ([a-z-]+).*/\1/p' <<<"$1"; }

_throng() {
  local command=${1/#\~/$HOME} current=$2 previous=$3 help word words path=()
  help=$("$command" --help 2>/dev/null) || return
  local general=$help
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if _throng_subcommands "$help" | grep -qxF -e "${word:--}"; then
      path+=("$word")
      help=$("$command" "${path[@]}" --help 2>/dev/null)
    fi
  done

  local options value=
  options=$(sed -nE 's/^  (-[^ ]+)( [^ ]+)?.*/,\1,\2/p' <<<"$general"$'\n'"$help")
  [[ $previous != -* ]] || value=$(grep -m 1 -F -e ",$previous," <<<"$options" | cut -s -d ' ' -f 2)
  if [[ -n $value ]]; then
    # Choices are spelt a|b|c. Any other value is left to the shell, which offers files.
    [[ $value =~ ^[[:lower:][:digit:]_-]+(\|[[:lower:][:digit:]_-]+)+$ ]] || return 0
    words=${value//|/ }
  elif [[ $current == -* ]]; then
    words=$(cut -d ' ' -f 1 <<<"$options" | tr , ' ')
  else
    # A positional argument's choices are spelt "a, b or c (default)".
    words="$(_throng_subcommands "$help") $(sed -nE 's/^  NAME +([a-z, ]+) or ([a-z]+).*/\1 \2/p' <<<"$help" | tr -d ,)"
  fi
  COMPREPLY=()
  for word in $words; do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
  done
}

complete -o default -F _throng throng
