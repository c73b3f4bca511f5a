# Writes OUTPUT: for each of FILES, its name and its text as two C++ string literals in braces.
set(entries "")
foreach(name IN LISTS FILES)
  file(READ ${name} hex HEX)
  # In pieces, since compilers limit the length of one literal.
  string(REPEAT "." 64 piece)
  string(REGEX REPLACE "(${piece})" "\\1\"\n\"" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "\\\\x\\1" text "${hex}")
  string(APPEND entries "{\"${name}\",\n\"${text}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${entries}")
