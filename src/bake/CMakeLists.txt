find_package(meshoptimizer REQUIRED GLOBAL)

target_sources(
  throng_bake
  PRIVATE bake.cpp clip_bounds.cpp encode.cpp flatten.cpp frame_rate.cpp level_error.cpp materials.cpp
          mesh_levels.cpp model.cpp nearest.cpp patches.cpp plan.cpp point_frames.cpp prepare.cpp silhouette.cpp
          simplify.cpp survey.cpp swatches.cpp texture_array.cpp)
target_link_libraries(throng_bake PRIVATE meshoptimizer::meshoptimizer)
