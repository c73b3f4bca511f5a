throng_add_tests(layer TOGETHER
  SOURCES commits_test.cpp libraries_test.cpp
  LIBRARIES throng::layer throng::renderer)
