target_sources(throng_figure PRIVATE apart.cpp archive.cpp cache_folder.cpp failure.cpp files.cpp handles.cpp names.cpp parallel.cpp platform.cpp platform_pages.cpp
               selector.cpp vectors.cpp)
throng_link_dependencies(throng_figure MODULES tbb)
target_link_libraries(throng_figure PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
