# These run the real command, and read what it wrote with other people's code: the engines in Chromium, and the Khronos
# validator. `./dev test` installs those. Without them, or without the samples, an entry is listed as skipped.
find_program(THRONG_node_PROGRAM node)

function(throng_add_export_test name file)
  add_test(NAME Export.${name} COMMAND ${THRONG_node_PROGRAM} ${CMAKE_CURRENT_SOURCE_DIR}/${file} $<TARGET_FILE:throng_cli> ${ARGN})
  set_tests_properties(Export.${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77
                       DISABLED $<NOT:$<BOOL:${THRONG_node_PROGRAM}>>)
endfunction()

throng_add_export_test(FolderIsWholeOrUntouched folder.test.js)
throng_add_export_test(FilesKeepToTheirFormatsAndLimits formats.test.js)
throng_add_export_test(EnginesPlayItInChromium engines.test.js)
throng_add_export_test(SamplesAreValidAndMatchTheirPoses sample-poses.test.js ${THRONG_SAMPLES_DIR})
throng_add_export_test(SamplesMatchOurPictureInChromium sample-pictures.test.js ${THRONG_SAMPLES_DIR})
