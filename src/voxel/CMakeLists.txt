target_sources(throng_bake PRIVATE grid.cpp)
