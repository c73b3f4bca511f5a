# Writes the manual page to `output`, from the help that `command` prints.
cmake_minimum_required(VERSION 3.25)

# Turns the help of the subcommand that the arguments name into `summary`, `usage`, `entries` and `subcommands`.
function(read_help)
  execute_process(COMMAND ${command} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  # Descriptions start in column 39, so a term that just fits leaves only one space before its own.
  string(REPEAT "[^\n]" 34 term)
  string(REGEX REPLACE "(\n  ${term}[^ \n]) ([A-Z])" "\\1  \\2" help "${help}")
  string(REPLACE "\\" "\\e" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  # A long option's description starts on the next line.
  string(REGEX REPLACE "\n   +" "  " help "${help}")

  string(REGEX MATCH "^[^\n]*" summary "${help}")
  string(REGEX MATCH "Usage: ([^\n]*)" ignored "${help}")
  set(usage "${CMAKE_MATCH_1}")

  string(REGEX MATCH "\nSubcommands:.*" list "${help}")
  string(REPLACE "${list}" "" help "${help}")
  string(REPLACE "\\-" "-" list "${list}")
  string(REGEX MATCHALL "\n  [a-z-]+" subcommands "${list}")
  list(TRANSFORM subcommands STRIP)

  # Of the rest, keep the indented lines, each of which is a term, two or more spaces, and its description.
  string(REGEX REPLACE "\n[^ \n][^\n]*" "" entries "\n${help}")
  if(ARGN)
    string(REGEX REPLACE "\n  \\\\-h,[^\n]*" "" entries "${entries}")
  endif()
  string(REGEX REPLACE "\n  ([^ \n]+)(( [^ \n]+)*) *([^\n]*)" "\n.TP\n\\\\fB\\1\\\\fR\\2\n\\\\&\\4" entries "${entries}")
  string(REGEX REPLACE "\n+" "\n" entries "${entries}\n")
  string(SUBSTRING "${entries}" 1 -1 entries)
  return(PROPAGATE summary usage entries subcommands)
endfunction()

function(describe)
  read_help(${ARGN})
  string(APPEND commands ".SS ${usage}\n\\&${summary}\n${entries}")
  foreach(name IN LISTS subcommands)
    describe(${ARGN} ${name})
  endforeach()
  return(PROPAGATE commands)
endfunction()

read_help()
set(options "${entries}")
foreach(name IN LISTS subcommands)
  describe(${name})
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/throng.1.in ${output} @ONLY)
file(TOUCH ${output})
