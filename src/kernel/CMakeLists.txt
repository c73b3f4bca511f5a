target_sources(throng_figure PRIVATE pack.cpp)
