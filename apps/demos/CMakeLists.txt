target_sources(throng_shows PRIVATE demos.cpp)
target_sources(throng_shows PRIVATE bench.cpp)
target_sources(throng_shows PRIVATE graveyard.cpp horde.cpp watchers.cpp)
