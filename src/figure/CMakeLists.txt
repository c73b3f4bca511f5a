target_sources(throng_figure PRIVATE check_figure.cpp chunks.cpp figure.cpp figure_file.cpp rig_pose.cpp textures.cpp)
throng_link_dependencies(throng_figure PACKAGES fmt MODULES libzstd libxxhash)
