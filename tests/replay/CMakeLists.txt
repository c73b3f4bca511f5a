find_package(SQLite3 REQUIRED)

throng_add_tests(recordings SOURCES reading_test.cpp LIBRARIES throng_recordings SQLite::SQLite3)
