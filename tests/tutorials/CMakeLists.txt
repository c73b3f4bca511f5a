foreach(page building evacuation game)
  add_test(NAME Tutorial.${page} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/follow.sh ${page} $<TARGET_FILE_DIR:throng_cli>)
  set_tests_properties(Tutorial.${page} PROPERTIES TIMEOUT 900 ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache)
endforeach()
