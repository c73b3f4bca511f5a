throng_add_tests(figure SOURCES file_test.cpp LIBRARIES throng_test_shapes PkgConfig::throng_libxxhash)
