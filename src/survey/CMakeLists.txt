target_sources(throng_walk PRIVATE colours.cpp plots.cpp report.cpp study.cpp survey.cpp)
target_link_libraries(throng_walk PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
