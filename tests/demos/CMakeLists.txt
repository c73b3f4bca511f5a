throng_add_tests(demos TOGETHER
  SOURCES
    stadium_test.cpp
  LIBRARIES throng_shows throng_test_host)
