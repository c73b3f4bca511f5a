throng_add_tests(soak
  SOURCES cast.cpp frames.cpp layer_calls.cpp ledger.cpp member_calls.cpp soak_test.cpp stage_calls.cpp
  LIBRARIES throng_test_host throng_test_shapes throng::layer)
throng_add_shader(soak_tests soak_station station.comp)
if(TARGET throng_walk)
  target_sources(soak_tests PRIVATE walkers_test.cpp)
  target_link_libraries(soak_tests PRIVATE throng::walk)
endif()
