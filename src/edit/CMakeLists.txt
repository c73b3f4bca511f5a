target_sources(throng_bake PRIVATE add_level.cpp add_rider.cpp patterns.cpp retime.cpp travel.cpp)
