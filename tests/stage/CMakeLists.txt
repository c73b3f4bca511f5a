# Tracing rays needs the optimiser, which test programs go without.
add_library(throng_test_scene STATIC scene.cpp tracer.cpp)
throng_configure_target(throng_test_scene)
throng_use_internals(throng_test_scene)
target_link_libraries(throng_test_scene PUBLIC throng_test_host throng_test_shapes)

throng_add_tests(stage TOGETHER
  SOURCES meshes_test.cpp
  LIBRARIES throng_test_scene
  SWIFTSHADER Meshes.*)
