# Writes `input` to `output` with the files that it includes from `root` in place, for shaders outside the project.
# Extensions move to the top, where GLSL wants them.
file(READ "${input}" text)
while(text MATCHES "#include \"([^\"]+)\"\n")
  set(line "${CMAKE_MATCH_0}")
  file(READ "${root}/${CMAKE_MATCH_1}" included)
  string(REPLACE "${line}" "${included}" text "${text}")
endwhile()
string(REGEX MATCHALL "#extension [^\n]+\n" extensions "${text}")
list(REMOVE_DUPLICATES extensions)
list(JOIN extensions "" extensions)
string(REGEX REPLACE "\n#(version|extension) [^\n]+" "" text "${text}")
string(REGEX REPLACE "\n#(version|extension) [^\n]+" "" text "${text}")
file(WRITE "${output}" "${extensions}\n${text}")
