# Settings for throng's own targets. None of them reaches a project that links throng.
function(throng_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 $<$<BOOL:${THRONG_WARNINGS_AS_ERRORS}>:/WX>)
  else()
    # Fused multiply-adds would make a bake's bytes depend on the processor.
    target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow
                           -Wno-missing-field-initializers $<$<BOOL:${THRONG_WARNINGS_AS_ERRORS}>:-Werror>)
    # Games are often plug-ins, so the archives must link into a shared object. Programs get the same flag, since a
    # precompiled header fits only the kind of code that it was made for.
    target_compile_options(${target} PRIVATE $<$<NOT:$<BOOL:${WIN32}>>:-fPIC>
                           $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
    # GCC does not align the stack for AVX on Windows (its bug 54412), and unity builds have many sections.
    target_compile_options(${target} PRIVATE "$<$<BOOL:${MINGW}>:-Wa,-muse-unaligned-vector-move,-mbig-obj>")
  endif()
endfunction()

# throng_precompile(<name> [<header>...])
# With THRONG_PRECOMPILE, declares throng_<name>: the system headers that most files use, and any others given.
function(throng_precompile name)
  if(NOT THRONG_PRECOMPILE)
    return()
  endif()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.cpp CONTENT "")
  add_library(throng_${name} OBJECT ${PROJECT_BINARY_DIR}/generated/${name}.cpp)
  throng_configure_target(throng_${name})
  target_link_libraries(throng_${name} PRIVATE glm::glm)
  target_precompile_headers(throng_${name} PRIVATE <algorithm> <chrono> <filesystem> <functional> <map> <memory> <optional>
                            <set> <span> <thread> <variant> <vector> <fmt/core.h> <glm/glm.hpp> <glm/gtc/quaternion.hpp> ${ARGN})
endfunction()

# Compiles the files of each folder together, a few at a time, so that they share their headers and templates.
function(throng_group_sources target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    if(WIN32 AND source MATCHES "/(platform|console)\\.cpp$")
      continue() # The macros of windows.h would reach the files after it.
    elseif(folder STREQUAL "builtin")
      continue() # Each figure has its own names for its paints and joints.
    endif()
    list(APPEND in_${folder} ${source})
    list(LENGTH in_${folder} count)
    math(EXPR group "(${count} - 1) / 8")
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${folder}_${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # One file's local names may be another's constants.
  target_compile_options(${target} PRIVATE -Wno-shadow)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -Wshadow=local -Wno-subobject-linkage)
  endif()
endfunction()

function(throng_use_precompiled target name)
  if(THRONG_PRECOMPILE AND NOT MSVC)
    # Once every folder has added its files.
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY \"${PROJECT_SOURCE_DIR}\" CALL throng_group_sources ${target})")
  endif()
  get_target_property(type ${target} TYPE)
  # A header that was precompiled for a shared library does not fit a program.
  if(TARGET throng_${name} AND NOT (BUILD_SHARED_LIBS AND type STREQUAL "EXECUTABLE"))
    target_precompile_headers(${target} REUSE_FROM throng_${name})
  endif()
endfunction()

# Lets a target include the private headers under src/.
function(throng_use_internals target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:glm::glm>)
endfunction()

# Declares throng::<name>, whose sources go in throng_<name>. Further arguments are what its headers build on.
function(throng_add_library name)
  add_library(throng_${name} STATIC)
  throng_configure_target(throng_${name})
  throng_use_internals(throng_${name})
  throng_use_precompiled(throng_${name} headers)
  target_include_directories(throng_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  list(TRANSFORM ARGN REPLACE "^throng::" throng_ OUTPUT_VARIABLE archives)
  target_link_libraries(throng_${name} PUBLIC ${archives})
  set_property(TARGET throng_${name} PROPERTY THRONG_BUILDS_ON ${ARGN})
  set_property(GLOBAL APPEND PROPERTY THRONG_LIBRARIES ${name})
  if(BUILD_SHARED_LIBS)
    throng_add_shared_library(${name} ${ARGN})
  else()
    add_library(throng::${name} ALIAS throng_${name})
  endif()
endfunction()

# throng_link_dependencies(<target> [PACKAGES <name>...] [MODULES <name>...] [LIBRARIES <name>...])
# Finds and links CMake packages, whose target is <name>::<name>, pkg-config modules, and libraries that have
# neither. The installed package and the pkg-config files are written from these lists.
function(throng_link_dependencies target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PACKAGES;MODULES;LIBRARIES")
  foreach(name IN LISTS arg_PACKAGES)
    find_package(${name} REQUIRED)
    target_link_libraries(${target} PRIVATE ${name}::${name})
  endforeach()
  foreach(name IN LISTS arg_MODULES)
    pkg_check_modules(throng_${name} REQUIRED IMPORTED_TARGET GLOBAL ${name})
    target_link_libraries(${target} PRIVATE PkgConfig::throng_${name})
  endforeach()
  foreach(name IN LISTS arg_LIBRARIES)
    find_library(THRONG_${name}_LIBRARY ${name} REQUIRED)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:${THRONG_${name}_LIBRARY}> $<INSTALL_INTERFACE:${name}>)
  endforeach()
  set_property(TARGET ${target} APPEND PROPERTY THRONG_BARE_LIBRARIES ${arg_LIBRARIES})
  set_property(TARGET ${target} APPEND PROPERTY THRONG_PACKAGES ${arg_PACKAGES})
  set_property(TARGET ${target} APPEND PROPERTY THRONG_MODULES ${arg_MODULES})
endfunction()
