add_library(throng_tables STATIC rows.cpp)
throng_configure_target(throng_tables)
throng_use_precompiled(throng_tables headers)
target_include_directories(throng_tables PUBLIC ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/include)
