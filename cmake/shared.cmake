# Shared libraries that export only what the public headers declare.
#
# The libraries call one another's internals. So each is built as an archive, and its shared library links privately
# the few internals that it needs from the archives below it.
if(NOT BUILD_SHARED_LIBS)
  return()
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(${CMAKE_CURRENT_LIST_DIR}/public_symbols.cmake)
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
throng_public_symbols(patterns ${public_headers})

set(throng_export_list ${PROJECT_BINARY_DIR}/generated/exports.txt)
if(APPLE)
  list(JOIN patterns "\n_" lines)
  file(CONFIGURE OUTPUT ${throng_export_list} CONTENT "_${lines}\n")
  set(throng_export_options LINKER:-exported_symbols_list,${throng_export_list})
elseif(NOT WIN32)
  list(JOIN patterns ";\n" lines)
  file(CONFIGURE OUTPUT ${throng_export_list} CONTENT "{\nglobal:\n${lines};\nlocal: *;\n};\n")
  set(throng_export_options LINKER:--version-script=${throng_export_list},--exclude-libs=ALL,--no-undefined,--as-needed)
endif()

function(throng_add_shared_library name)
  set(shared throng_${name}_shared)
  add_library(${shared} SHARED $<TARGET_OBJECTS:throng_${name}>)
  add_library(throng::${name} ALIAS ${shared})
  target_compile_features(${shared} PUBLIC cxx_std_20)
  target_include_directories(${shared} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${shared} PUBLIC ${ARGN} PRIVATE throng_${name})
  target_link_options(${shared} PRIVATE ${throng_export_options})
  # Before 1.0, each minor version may change the binary interface.
  set_target_properties(${shared} PROPERTIES OUTPUT_NAME throng_${name} LINKER_LANGUAGE CXX WINDOWS_EXPORT_ALL_SYMBOLS ON
                        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(throng_export_options)
    set_property(TARGET ${shared} PROPERTY LINK_DEPENDS ${throng_export_list})
  endif()
  set_target_properties(throng_${name} PROPERTIES OUTPUT_NAME throng_${name}_internals)
endfunction()
