throng_add_tests(source SOURCES add_clips_test.cpp evaluate_test.cpp validate_test.cpp LIBRARIES throng::bake)
