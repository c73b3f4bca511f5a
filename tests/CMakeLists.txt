find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(THRONG_SAMPLES_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH "Sample models and poses; optional")

add_library(throng_test_support STATIC support/support.cpp)
throng_configure_target(throng_test_support)
target_include_directories(throng_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(throng_test_support PUBLIC throng::figure GTest::gmock GTest::gtest_main rapidcheck)
target_compile_definitions(throng_test_support PRIVATE THRONG_SAMPLES_DIR="${THRONG_SAMPLES_DIR}")

# Declares the program <name>_tests, and registers each of its cases.
function(throng_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  throng_configure_target(${name}_tests)
  throng_use_internals(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE throng_test_support ${arg_LIBRARIES})
  if(NOT MSVC)
    # Test code takes twice as long to optimise as to compile, and its loops are short.
    target_compile_options(${name}_tests PRIVATE -O0)
  endif()
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300
                       ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

add_subdirectory(base)
add_subdirectory(builtin)
add_subdirectory(source)
if(THRONG_BUILD_FORMATS)
  add_subdirectory(formats)
endif()
