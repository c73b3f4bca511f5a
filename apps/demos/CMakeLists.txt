target_sources(throng_shows PRIVATE demos.cpp)
