find_package(ZLIB REQUIRED)
find_path(THRONG_UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

add_library(throng_tables STATIC cells.cpp head.cpp rows.cpp table.cpp text_file.cpp)
throng_configure_target(throng_tables)
throng_use_precompiled(throng_tables headers)
target_include_directories(throng_tables PUBLIC ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/include)
target_include_directories(throng_tables SYSTEM PRIVATE ${THRONG_UTF8_INCLUDE_DIR})
target_link_libraries(throng_tables PRIVATE ZLIB::ZLIB)
