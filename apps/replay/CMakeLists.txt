find_package(SQLite3 3.31 REQUIRED)

# The readers. They need no Vulkan.
add_library(throng_recordings STATIC gathering.cpp jupedsim.cpp recording.cpp text_layout.cpp text_rows.cpp)
throng_configure_target(throng_recordings)
throng_use_precompiled(throng_recordings headers)
target_link_libraries(throng_recordings PUBLIC throng_tables glm::glm PRIVATE SQLite::SQLite3)

target_sources(throng_shows PRIVATE playing.cpp site.cpp walker.cpp walks.cpp)
target_link_libraries(throng_shows PRIVATE throng_recordings)
