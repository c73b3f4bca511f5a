find_package(nlohmann_json REQUIRED)

throng_add_tests(viewer TOGETHER
  SOURCES player_test.cpp window_test.cpp ../cli/shell.cpp
  LIBRARIES throng_viewer throng_test_host nlohmann_json::nlohmann_json)
target_compile_definitions(viewer_tests PRIVATE THRONG_COMMAND="$<TARGET_FILE:throng_cli>")
add_dependencies(viewer_tests throng_cli)
