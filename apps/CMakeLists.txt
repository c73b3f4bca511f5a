find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Everything that the command shows. Each folder lists its own files.
add_library(throng_shows STATIC)
throng_configure_target(throng_shows)
throng_use_precompiled(throng_shows headers)
target_include_directories(throng_shows PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(throng_shows PUBLIC throng::board throng::film glm::glm)
add_subdirectory(shows)
add_subdirectory(benchmarks)
add_subdirectory(replay)
add_subdirectory(demos)
add_subdirectory(viewer)

add_executable(throng_cli
  cli/bake.cpp cli/bench.cpp cli/console.cpp cli/devices.cpp cli/figures.cpp cli/film.cpp cli/gpu.cpp
  cli/info.cpp cli/json.cpp cli/main.cpp cli/files.cpp cli/pose.cpp cli/progress.cpp cli/render.cpp cli/report.cpp
  cli/export.cpp cli/export_scene.cpp cli/measure.cpp cli/replay.cpp cli/simulate.cpp cli/study.cpp cli/init.cpp cli/entrances.cpp
  cli/bench_board.cpp cli/bench_layer.cpp cli/bench_swarm.cpp cli/bench_walk.cpp)
set_target_properties(throng_cli PROPERTIES OUTPUT_NAME throng)
throng_configure_target(throng_cli)
throng_use_precompiled(throng_cli headers)
target_link_libraries(throng_cli PRIVATE throng_shows throng_viewer throng::gpu_walk CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_DEFINITIONS THRONG_VERSION="${PROJECT_VERSION}")
if(MINGW)
  enable_language(RC)
  target_sources(throng_cli PRIVATE cli/throng.rc)
  target_link_options(throng_cli PRIVATE LINKER:--stack,8388608) # As on Linux, which the limits on nesting assume.
endif()
if(NOT MSVC)
  # Optimising these two libraries' headers is most of the command's build time, and nothing hot is in them.
  set_source_files_properties(cli/info.cpp cli/json.cpp cli/main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
endif()
