# Writes a C++ file that defines `throng::baker_hash` from the contents of `files`.
set(hashes "")
foreach(file IN LISTS files)
  file(SHA256 "${file}" hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
file(WRITE "${output}" "#include \"bake/cache.hpp\"\n\nconst std::string_view throng::baker_hash = \"${hash}\";\n")
