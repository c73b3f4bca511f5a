add_library(throng_test_shapes STATIC shapes.cpp ../formats/posing.cpp)
throng_configure_target(throng_test_shapes)
throng_use_internals(throng_test_shapes)
target_link_libraries(throng_test_shapes PUBLIC throng::bake throng_test_support)

throng_add_tests(bake SOURCES levels_test.cpp options_test.cpp poses_test.cpp textures_test.cpp variants_test.cpp
                 LIBRARIES throng_test_shapes)
