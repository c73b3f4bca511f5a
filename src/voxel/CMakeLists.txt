target_sources(throng_bake PRIVATE faces.cpp grid.cpp halve.cpp rig.cpp world.cpp)
