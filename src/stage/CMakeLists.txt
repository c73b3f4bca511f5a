target_sources(throng_stage PRIVATE allowance.cpp batches.cpp frame.cpp members.cpp moving.cpp rehearsal.cpp stage.cpp view.cpp)
