find_package(nlohmann_json REQUIRED)
find_package(tinyexr REQUIRED)

throng_add_tests(cli
  SOURCES baking_test.cpp drawing_test.cpp farm_test.cpp film_test.cpp safety_test.cpp shell.cpp usd_test.cpp
          walking_test.cpp
  LIBRARIES throng::formats nlohmann_json::nlohmann_json tinyexr::tinyexr)
target_compile_definitions(cli_tests PRIVATE THRONG_COMMAND="$<TARGET_FILE:throng_cli>")
add_dependencies(cli_tests throng_cli)
