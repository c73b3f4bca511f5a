throng_add_tests(scene SOURCES editing_test.cpp pedestrians_test.cpp places_test.cpp scene_test.cpp simulation_test.cpp LIBRARIES throng::scene)
find_package(tinyexr REQUIRED)
throng_add_tests(film TOGETHER
  SOURCES compositing_test.cpp format_test.cpp film_test.cpp
  LIBRARIES throng_shows throng_test_host nlohmann_json::nlohmann_json tinyexr::tinyexr)
foreach(target scene_tests film_tests)
  target_compile_definitions(${target} PRIVATE THRONG_PROJECT_DIR="${PROJECT_SOURCE_DIR}")
endforeach()
target_link_libraries(scene_tests PRIVATE nlohmann_json::nlohmann_json)
