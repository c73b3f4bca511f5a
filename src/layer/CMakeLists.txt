throng_add_library(layer throng::stage throng::bake)
target_sources(throng_layer PRIVATE arrangement.cpp crowds.cpp layer.cpp library.cpp palettes.cpp preparation.cpp)
target_link_libraries(throng_layer PRIVATE Threads::Threads)
throng_link_dependencies(throng_layer MODULES libxxhash)
