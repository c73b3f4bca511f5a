target_sources(throng_bake PRIVATE add_clips.cpp evaluate.cpp joint_match.cpp track.cpp validate.cpp)
