find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)

throng_add_tests(recordings SOURCES reading_test.cpp
  LIBRARIES throng_recordings PkgConfig::throng_hdf5 SQLite::SQLite3 ZLIB::ZLIB)

find_package(nlohmann_json REQUIRED)
throng_add_tests(replay TOGETHER
  SOURCES playing_test.cpp ../cli/shell.cpp
  LIBRARIES throng_viewer throng_test_host nlohmann_json::nlohmann_json SQLite::SQLite3 throng_recordings)
target_compile_definitions(replay_tests PRIVATE THRONG_COMMAND="$<TARGET_FILE:throng_cli>")
add_dependencies(replay_tests throng_cli)
