set(web_files babylon-scene.js index.html page.js three-scene.js throng-babylon.js throng-three.d.ts throng-three.js
              throng-three-batch.js throng-three-figure.js throng-three-shaders.js)
list(TRANSFORM web_files PREPEND web/ OUTPUT_VARIABLE web_paths)
set(embedded ${PROJECT_BINARY_DIR}/generated/export_web_files.inc)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -D "FILES=${web_files}" -D OUTPUT=${embedded} -P ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/web
  DEPENDS ${web_paths} ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake
  COMMENT "Embedding the exports' pages"
  VERBATIM)
add_custom_target(throng_export_web_files DEPENDS ${embedded})
add_dependencies(throng_formats throng_export_web_files)

set(sources babylon.cpp export.cpp flakes.cpp folder.cpp inventory.cpp glb.cpp openvat.cpp surfaces.cpp three.cpp)
target_sources(throng_formats PRIVATE ${sources})
# On all of them, since the lint reads them as one.
set_source_files_properties(${sources} TARGET_DIRECTORY throng_formats PROPERTIES INCLUDE_DIRECTORIES
                            ${PROJECT_BINARY_DIR}/generated)
throng_link_dependencies(throng_formats MODULES libxxhash)
