target_sources(throng_shows PRIVATE part.cpp show.cpp)
