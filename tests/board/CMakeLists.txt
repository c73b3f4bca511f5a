throng_add_tests(board SOURCES board_test.cpp LIBRARIES throng::board)
target_compile_definitions(board_tests PRIVATE THRONG_FIXTURES_DIR="${PROJECT_SOURCE_DIR}/tests/fixtures")
