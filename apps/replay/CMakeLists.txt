find_package(SQLite3 3.31 REQUIRED)
find_package(EXPAT REQUIRED)
pkg_check_modules(throng_hdf5 REQUIRED IMPORTED_TARGET GLOBAL hdf5)

# The readers. They need no Vulkan.
add_library(throng_recordings STATIC
  gathering.cpp hdf5.cpp jupedsim.cpp pathfinder.cpp recording.cpp sumo.cpp text_layout.cpp text_rows.cpp wkt.cpp)
throng_configure_target(throng_recordings)
throng_use_precompiled(throng_recordings headers)
target_link_libraries(throng_recordings PUBLIC throng_tables glm::glm
                      PRIVATE EXPAT::EXPAT PkgConfig::throng_hdf5 SQLite::SQLite3 nlohmann_json::nlohmann_json)

target_sources(throng_shows PRIVATE playing.cpp site.cpp walker.cpp walks.cpp)
target_link_libraries(throng_shows PRIVATE throng_recordings)
