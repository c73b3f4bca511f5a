cmake_minimum_required(VERSION 3.25)
project(throng VERSION 0.1.0 DESCRIPTION "Huge animated crowds on Vulkan" LANGUAGES CXX)

option(THRONG_BUILD_FORMATS "Build throng::formats, which links the model importers" ${PROJECT_IS_TOP_LEVEL})
option(THRONG_BUILD_APPS "Build the throng command" ${PROJECT_IS_TOP_LEVEL})
option(THRONG_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(THRONG_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(cmake/targets.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)

throng_add_library(figure)
throng_add_library(bake throng::figure)
add_subdirectory(src/base)
add_subdirectory(src/source)
add_subdirectory(src/builtin)

if(THRONG_BUILD_FORMATS)
  add_subdirectory(src/formats)
endif()

if(THRONG_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools)
endif()
