pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

target_sources(throng_figure PRIVATE check_figure.cpp chunks.cpp figure.cpp figure_file.cpp rig_pose.cpp)
target_link_libraries(throng_figure PRIVATE PkgConfig::zstd PkgConfig::xxhash)
