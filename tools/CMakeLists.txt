# Tests of the project's own scripts. One whose interpreter is missing is listed as disabled.
function(throng_add_script_test name interpreter)
  find_program(THRONG_${interpreter}_PROGRAM ${interpreter})
  add_test(NAME ${name} COMMAND ${THRONG_${interpreter}_PROGRAM} ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  if(NOT THRONG_${interpreter}_PROGRAM)
    set_tests_properties(${name} PROPERTIES DISABLED TRUE)
  endif()
endfunction()

throng_add_script_test(Tools.IncludeCheckRefusesOnlyWrongDirections bash tools/check-includes-test.sh)
throng_add_script_test(Bench.PictureCheckTellsGoodCrowdsFromBad node bench/tests/picture.test.js)
throng_add_script_test(Bench.RowsAreJudgedAgainstTheirTargets node bench/tests/judge.test.js)
