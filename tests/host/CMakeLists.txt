# It sees the public headers alone.
add_library(throng_test_host STATIC canvas.cpp device.cpp host.cpp picture.cpp sight.cpp)
throng_configure_target(throng_test_host)
target_link_libraries(throng_test_host PUBLIC throng::stage throng_test_support glm::glm Vulkan::Vulkan)

throng_add_tests(embedding TOGETHER SOURCES embedding_test.cpp LIBRARIES throng_test_host throng::bake)
target_compile_definitions(embedding_tests PRIVATE THRONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
