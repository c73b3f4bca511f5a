target_sources(throng_shows PRIVATE audience.cpp benchmark.cpp bowl.cpp cpu_swarm.cpp field.cpp)
