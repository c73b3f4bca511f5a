find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(throng_cli
  cli/bake.cpp cli/baking.cpp cli/bench.cpp cli/console.cpp cli/demo.cpp cli/devices.cpp cli/figures.cpp cli/gpu.cpp
  cli/info.cpp cli/json.cpp cli/main.cpp cli/outputs.cpp cli/pose.cpp cli/render.cpp cli/report.cpp
  cli/surfaces.cpp scenes/benchmark.cpp scenes/field.cpp
  cli/bench_board.cpp cli/bench_swarm.cpp scenes/cpu_swarm.cpp)
set_target_properties(throng_cli PROPERTIES OUTPUT_NAME throng)
throng_configure_target(throng_cli)
target_include_directories(throng_cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(throng_cli PRIVATE throng::board throng::formats throng::renderer CLI11::CLI11
                      nlohmann_json::nlohmann_json)
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_DEFINITIONS THRONG_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
  # Optimising these two libraries' headers is most of the command's build time, and nothing hot is in them.
  set_source_files_properties(cli/main.cpp cli/json.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
