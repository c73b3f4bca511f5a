target_sources(throng_bake PRIVATE evaluate.cpp validate.cpp)
