find_package(nlohmann_json REQUIRED)

throng_add_tests(scene_file TOGETHER
  SOURCES format_test.cpp places_test.cpp
  LIBRARIES throng_shows throng_test_host nlohmann_json::nlohmann_json)
target_compile_definitions(scene_file_tests PRIVATE THRONG_PROJECT_DIR="${PROJECT_SOURCE_DIR}")
