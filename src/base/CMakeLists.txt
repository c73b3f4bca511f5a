target_sources(throng_figure PRIVATE apart.cpp archive.cpp cache_folder.cpp failure.cpp files.cpp handles.cpp names.cpp parallel.cpp platform.cpp platform_pages.cpp
               selector.cpp vectors.cpp)
throng_link_dependencies(throng_figure MODULES tbb)
target_link_libraries(throng_figure PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# oneTBB's library is not instrumented, so its headers must not be either. The tasks that it runs still are.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  set_source_files_properties(parallel.cpp TARGET_DIRECTORY throng_figure PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS THRONG_SANITIZE_THREAD
    SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
endif()
