throng_add_tests(gpu TOGETHER SOURCES gpu_test.cpp LIBRARIES throng_test_host SWIFTSHADER *)
