target_sources(throng_renderer PRIVATE cameras.cpp queue.cpp renderer.cpp scenery_pass.cpp vulkan_device.cpp)
throng_add_shader(throng_renderer scenery_vert scenery.vert)
throng_add_shader(throng_renderer scenery_frag scenery.frag)
