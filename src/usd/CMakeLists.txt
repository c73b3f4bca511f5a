target_sources(throng_scene PRIVATE cameras.cpp figure_file.cpp instancers.cpp materials.cpp prim.cpp skeletons.cpp skin.cpp usd.cpp)
