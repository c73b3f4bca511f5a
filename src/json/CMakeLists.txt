find_path(THRONG_UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

target_sources(throng_formats PRIVATE edit.cpp json.cpp parse.cpp)
target_include_directories(throng_formats SYSTEM PRIVATE ${THRONG_UTF8_INCLUDE_DIR})
