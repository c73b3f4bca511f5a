target_sources(throng_stage PRIVATE frame.cpp stage.cpp view.cpp)
