target_sources(throng_shows PRIVATE
  cameras.cpp covers.cpp crowds.cpp faces.cpp csv.cpp layouts.cpp play.cpp scene_file.cpp set.cpp surface.cpp values.cpp)
target_link_libraries(throng_shows PRIVATE throng_tables)
