throng_add_tests(demos TOGETHER
  SOURCES
    horde_test.cpp
    battle_test.cpp
    stadium_test.cpp
  LIBRARIES throng_shows throng_test_host)
