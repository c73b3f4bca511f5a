throng_add_tests(source SOURCES evaluate_test.cpp LIBRARIES throng::bake)
