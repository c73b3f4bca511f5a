# Only what reuses this build. `./dev package --check` does the rest.
if(THRONG_INSTALL AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_test(NAME Install.MovedTreeServesProgramsAndTheShell COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${PROJECT_BINARY_DIR} install)
  add_test(NAME Install.SubdirectoryBringsOnlyTheLibraries COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${PROJECT_BINARY_DIR} subdirectory)
  set_tests_properties(Install.MovedTreeServesProgramsAndTheShell Install.SubdirectoryBringsOnlyTheLibraries
                       PROPERTIES TIMEOUT 300 ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endif()
