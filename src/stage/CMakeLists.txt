target_sources(throng_stage PRIVATE frame.cpp members.cpp stage.cpp view.cpp)
