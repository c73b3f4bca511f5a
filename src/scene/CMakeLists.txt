throng_add_library(scene throng::formats throng::walk)
target_sources(throng_scene PRIVATE
  audience.cpp bowl.cpp cameras.cpp columns.cpp covers.cpp crowds.cpp csv.cpp faces.cpp floor_model.cpp ground.cpp itinerary.cpp
  keys.cpp layouts.cpp load.cpp measure.cpp obstacles.cpp pedestrians.cpp performance.cpp scene_file.cpp scenery.cpp sky.cpp
  set.cpp shot.cpp simulation.cpp site.cpp site_plan.cpp surface.cpp walk_keys.cpp walking.cpp where.cpp)
target_link_libraries(throng_scene PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
