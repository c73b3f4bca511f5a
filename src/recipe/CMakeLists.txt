find_package(nlohmann_json REQUIRED)

target_sources(throng_formats PRIVATE recipe.cpp setting.cpp)
