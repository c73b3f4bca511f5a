throng_add_tests(edit SOURCES clips_test.cpp combine_test.cpp LIBRARIES throng_test_shapes)
