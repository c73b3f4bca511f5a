throng_add_tests(kernel SOURCES packing_test.cpp phase_test.cpp)
