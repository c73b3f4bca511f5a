throng_add_tests(demos TOGETHER
  SOURCES
    bench_test.cpp
    horde_test.cpp
    battle_test.cpp
    reef_test.cpp
    stadium_test.cpp
    valley_test.cpp
  LIBRARIES throng_shows throng_test_host)
