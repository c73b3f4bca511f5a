find_package(nlohmann_json REQUIRED)

throng_add_tests(formats
  SOURCES posing.cpp samples_test.cpp
  LIBRARIES throng::formats nlohmann_json::nlohmann_json)
