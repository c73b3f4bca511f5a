throng_add_tests(recipe SOURCES recipe_test.cpp LIBRARIES throng::formats)
target_compile_definitions(recipe_tests PRIVATE THRONG_FIXTURES_DIR="${PROJECT_SOURCE_DIR}/tests/fixtures")
