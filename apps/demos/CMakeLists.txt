target_sources(throng_shows PRIVATE demos.cpp)
target_sources(throng_shows PRIVATE bench.cpp)
