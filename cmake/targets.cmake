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

function(throng_use_precompiled target name)
  if(TARGET throng_${name})
    target_precompile_headers(${target} REUSE_FROM throng_${name})
  endif()
endfunction()

# Lets a target include the private headers under src/.
function(throng_use_internals target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE glm::glm)
endfunction()

# Declares throng::<name>. Further arguments are the throng libraries that it builds on.
function(throng_add_library name)
  add_library(throng_${name})
  add_library(throng::${name} ALIAS throng_${name})
  throng_configure_target(throng_${name})
  throng_use_internals(throng_${name})
  throng_use_precompiled(throng_${name} headers)
  target_include_directories(throng_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(throng_${name} PUBLIC ${ARGN})
endfunction()
