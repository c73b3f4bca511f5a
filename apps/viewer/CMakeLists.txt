find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

add_library(throng_viewer STATIC
  editor.cpp interface.cpp legend.cpp panels.cpp pilot.cpp player.cpp readings.cpp sketch.cpp viewer.cpp window.cpp)
throng_configure_target(throng_viewer)
throng_use_precompiled(throng_viewer headers)
target_link_libraries(throng_viewer PUBLIC throng_shows PRIVATE glfw PkgConfig::imgui)
if(NOT WIN32)
  # Debian builds ImGui with FreeType, and its pkg-config file does not say so.
  find_package(Freetype REQUIRED)
  target_link_libraries(throng_viewer PRIVATE Freetype::Freetype)
endif()
