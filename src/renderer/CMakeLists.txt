target_sources(throng_renderer PRIVATE
  cameras.cpp cascades.cpp hills.cpp queue.cpp renderer.cpp scenery_pass.cpp surface_pass.cpp vulkan_device.cpp
  overlay_pass.cpp swapchain.cpp)
throng_add_shader(throng_renderer overlay_vert overlay.vert)
throng_add_shader(throng_renderer overlay_frag overlay.frag)
throng_add_shader(throng_renderer scenery_vert scenery.vert)
throng_add_shader(throng_renderer scenery_cover_vert scenery.vert COVERS_ONLY)
throng_add_shader(throng_renderer scenery_frag scenery.frag)
throng_add_shader(throng_renderer scenery_id_frag scenery_surface.frag WRITES_ID)
throng_add_shader(throng_renderer scenery_surface_frag scenery_surface.frag)
