# It sees the public headers alone.
add_library(throng_test_host STATIC canvas.cpp device.cpp host.cpp picture.cpp sight.cpp)
throng_configure_target(throng_test_host)
target_link_libraries(throng_test_host PUBLIC throng::stage throng_test_support glm::glm Vulkan::Vulkan)

throng_add_tests(embedding TOGETHER SOURCES embedding_test.cpp LIBRARIES throng_test_host throng::bake)
target_compile_definitions(embedding_tests PRIVATE THRONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

find_library(THRONG_LAVAPIPE vulkan_lvp DOC "lavapipe, which the strict driver hands its work to; optional")
if(THRONG_LAVAPIPE AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(throng_strict_driver SHARED strict_driver.cpp)
  throng_configure_target(throng_strict_driver)
  set_target_properties(throng_strict_driver PROPERTIES CXX_VISIBILITY_PRESET default)
  target_compile_definitions(throng_strict_driver PRIVATE THRONG_LAVAPIPE="${THRONG_LAVAPIPE}")
  target_compile_options(throng_strict_driver PRIVATE -O0)
  target_link_libraries(throng_strict_driver PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
  set(THRONG_STRICT_ICD ${CMAKE_CURRENT_BINARY_DIR}/strict_icd.json CACHE INTERNAL "The strict driver's manifest")
  file(GENERATE OUTPUT ${THRONG_STRICT_ICD} CONTENT [[
{"file_format_version": "1.0.0", "ICD": {"api_version": "1.3.0", "library_path": "$<TARGET_FILE:throng_strict_driver>"}}
]])

  throng_add_tests(faults TOGETHER SOURCES faults_test.cpp
                   LIBRARIES throng_strict_driver throng_test_host throng::layer throng::renderer)
  target_compile_definitions(faults_tests PRIVATE THRONG_STRICT_ICD="${THRONG_STRICT_ICD}")
  throng_add_shader(faults_tests faults_drift ../motion/drift.comp)
endif()
