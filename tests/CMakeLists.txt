find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(THRONG_SAMPLES_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH "Sample models and poses; optional")

add_library(throng_test_support STATIC support/support.cpp)
throng_configure_target(throng_test_support)
target_include_directories(throng_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(throng_test_support PUBLIC throng::figure GTest::gmock GTest::gtest_main rapidcheck)
target_compile_definitions(throng_test_support PRIVATE THRONG_SAMPLES_DIR="${THRONG_SAMPLES_DIR}")

find_file(THRONG_SWIFTSHADER_ICD vk_swiftshader_icd.json PATHS /usr/lib/chromium /usr/share/vulkan/icd.d
          DOC "The manifest of SwiftShader, a second Vulkan driver; optional")

# Declares the program <name>_tests, and registers each of its cases. With TOGETHER they are one entry instead, and
# share their device, bakes and pipelines. The cases that the filter after SWIFTSHADER picks run on that driver too.
function(throng_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TOGETHER" "SWIFTSHADER" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  throng_configure_target(${name}_tests)
  throng_use_internals(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE throng_test_support ${arg_LIBRARIES})
  if(NOT MSVC)
    # Test code takes twice as long to optimise as to compile, and its loops are short.
    target_compile_options(${name}_tests PRIVATE -O0)
  endif()
  if(arg_TOGETHER)
    add_test(NAME ${name} COMMAND ${name}_tests)
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "RC_PARAMS=seed=1" LABELS gpu)
  else()
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300
                         ENVIRONMENT "RC_PARAMS=seed=1")
  endif()
  if(arg_SWIFTSHADER)
    add_test(NAME ${name}.swiftshader COMMAND ${name}_tests --gtest_filter=${arg_SWIFTSHADER})
    # Newer loaders read the second variable, and prefer it.
    set(driver VK_ICD_FILENAMES=${THRONG_SWIFTSHADER_ICD} VK_DRIVER_FILES=${THRONG_SWIFTSHADER_ICD})
    set_tests_properties(${name}.swiftshader PROPERTIES TIMEOUT 900 ENVIRONMENT "RC_PARAMS=seed=1;${driver}"
                         LABELS "gpu;swiftshader" DISABLED $<NOT:$<BOOL:${THRONG_SWIFTSHADER_ICD}>>)
  endif()
endfunction()

add_subdirectory(base)
add_subdirectory(builtin)
add_subdirectory(board)
add_subdirectory(source)
add_subdirectory(kernel)
add_subdirectory(bake)
add_subdirectory(figure)
add_subdirectory(edit)
add_subdirectory(host)
add_subdirectory(gpu)
add_subdirectory(store)
add_subdirectory(stage)
add_subdirectory(motion)
add_subdirectory(renderer)
if(THRONG_BUILD_FORMATS)
  add_subdirectory(formats)
  add_subdirectory(recipe)
endif()
if(THRONG_BUILD_APPS)
  add_subdirectory(cli)
endif()
