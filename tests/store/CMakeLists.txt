throng_add_tests(track_stack SOURCES track_stack_test.cpp LIBRARIES throng::stage)
throng_add_tests(store TOGETHER SOURCES store_test.cpp LIBRARIES throng_test_host throng_test_shapes
                 SWIFTSHADER Groups.*)
