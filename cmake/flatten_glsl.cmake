# Writes `input` to `output` with the files that it includes from `root` in place, for shaders outside the project.
file(READ "${input}" text)
while(text MATCHES "#include \"([^\"]+)\"\n")
  set(line "${CMAKE_MATCH_0}")
  file(READ "${root}/${CMAKE_MATCH_1}" included)
  string(REPLACE "${line}" "${included}" text "${text}")
endwhile()

# Extensions move to the top, where GLSL wants them.
string(REGEX MATCHALL "#extension [^\n]+\n" extensions "${text}")
list(REMOVE_DUPLICATES extensions)
list(JOIN extensions "" extensions)
string(REGEX REPLACE "\n#(version|extension) [^\n]+" "" text "${text}")
string(REGEX REPLACE "\n#(version|extension) [^\n]+" "" text "${text}")

# GLSL has one namespace, so macros give every global a prefix for the length of the file. No release can then clash
# with a name of the host's. This relies on the project's format, in which a global starts in the first column.
set(word "[A-Za-z_][A-Za-z_0-9]*")
string(REGEX REPLACE "//[^\n]*|layout\\([^)]*\\) |\\[[^]]*\\]" "" code "${text}")
string(REPLACE ";" "=" code "${code}")
string(REGEX MATCHALL "\n[A-Za-z][A-Za-z_0-9 ]* ${word} ?[(={]" globals "${code}")
string(REGEX MATCHALL "(uniform|buffer) ${word} {[^}]*}\n?[A-Za-z_0-9]*=" blocks "${code}")
foreach(block IN LISTS blocks)
  if(block MATCHES "}=$")
    string(REGEX MATCHALL " ${word}=" members "${block}")
  else()
    string(REGEX MATCH "${word}=$" members "${block}")
  endif()
  list(APPEND globals ${members})
endforeach()
list(TRANSFORM globals REPLACE " ?[(={]$" "")
list(TRANSFORM globals REPLACE "^[^;]* " "")
list(FILTER globals EXCLUDE REGEX "^(main$|gl_|throng_|Throng)")
list(REMOVE_DUPLICATES globals)
list(TRANSFORM globals REPLACE ".+" "#define \\0 throng_own_\\0\n" OUTPUT_VARIABLE prefixes)
list(JOIN prefixes "" prefixes)

string(REGEX MATCHALL "#define ${word}" macros "${prefixes}${code}")
list(REMOVE_DUPLICATES macros)
list(TRANSFORM macros REPLACE "#define (.+)" "#undef \\1\n")
list(JOIN macros "" endings)

file(WRITE "${output}" "${extensions}\n${prefixes}\n${text}\n${endings}")
