throng_add_tests(figure SOURCES file_test.cpp version_1_test.cpp LIBRARIES throng_test_shapes PkgConfig::throng_libxxhash)
target_compile_definitions(figure_tests PRIVATE THRONG_FIXTURES_DIR="${PROJECT_SOURCE_DIR}/tests/fixtures")
