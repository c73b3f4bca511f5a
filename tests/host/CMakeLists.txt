# It sees the public headers alone.
add_library(throng_test_host STATIC canvas.cpp device.cpp host.cpp picture.cpp sight.cpp)
throng_configure_target(throng_test_host)
target_link_libraries(throng_test_host PUBLIC throng::stage throng_test_support glm::glm Vulkan::Vulkan)
