throng_add_tests(recipe SOURCES recipe_test.cpp LIBRARIES throng::formats)
