# Each example runs as a test, in the build folder.
function(throng_add_example name)
  add_executable(example_${name} ${name}.cpp)
  throng_configure_target(example_${name})
  target_link_libraries(example_${name} PRIVATE ${ARGN})
  add_test(NAME Example.${name} COMMAND example_${name})
endfunction()

throng_add_example(bake_from_arrays throng::bake)
throng_add_example(voxel_tree throng::bake)
if(THRONG_BUILD_FORMATS)
  throng_add_example(first_crowd throng::formats throng::renderer)
  throng_add_example(strategy throng::board throng::formats throng::renderer)

  find_package(Bullet REQUIRED)
  throng_add_example(fish_to_bullet throng::formats throng::renderer ${BULLET_LIBRARIES})
  target_include_directories(example_fish_to_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()

if(THRONG_BUILD_SCENE)
  add_executable(example_scene_to_film scene_to_film.cpp)
  throng_configure_target(example_scene_to_film)
  target_link_libraries(example_scene_to_film PRIVATE throng::film)
  file(CONFIGURE OUTPUT blink.json CONTENT [[{"version": 1, "duration": 0.1, "crowds": {"figure": "builtin:blocky"}}]])
  add_test(NAME Example.scene_to_film COMMAND example_scene_to_film blink.json blink.mp4)
  set_tests_properties(Example.scene_to_film PROPERTIES PASS_REGULAR_EXPRESSION "^3 frames")

  add_subdirectory(tutorials)
  throng_configure_target(squads)
endif()

if(TARGET throng_c)
  enable_language(C)
  add_executable(example_walking_crowd walking_crowd.c)
  set_target_properties(example_walking_crowd PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
  target_compile_options(example_walking_crowd PRIVATE -Wall -Wpedantic $<$<BOOL:${THRONG_WARNINGS_AS_ERRORS}>:-Werror>)
  target_link_libraries(example_walking_crowd PRIVATE throng::c)
  add_test(NAME Example.walking_crowd COMMAND example_walking_crowd)
  set_tests_properties(Example.walking_crowd PROPERTIES PASS_REGULAR_EXPRESSION "^[1-9][0-9]+ people are near the block\n$")
  if(TARGET throng_python)
    add_test(NAME Example.from_ctypes COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/from_ctypes.py
                                              $<TARGET_FILE:throng_c>)
    # It is ten metres, at one a second.
    set_tests_properties(Example.from_ctypes PROPERTIES PASS_REGULAR_EXPRESSION "9 s, 0 arrived.*12 s, 1 arrived")
  endif()
endif()

add_subdirectory(embed)

add_executable(example_game_server game_server.cpp)
throng_configure_target(example_game_server)
target_link_libraries(example_game_server PRIVATE throng::figure)
if(THRONG_BUILD_APPS)
  add_test(NAME Example.game_server.bake COMMAND throng_cli bake builtin:blocky -o blocky.throng)
  add_test(NAME Example.game_server COMMAND example_game_server blocky.throng)
  set_tests_properties(Example.game_server.bake PROPERTIES FIXTURES_SETUP blocky_file)
  set_tests_properties(Example.game_server PROPERTIES FIXTURES_REQUIRED blocky_file
                       PASS_REGULAR_EXPRESSION "height 1\\.[0-9]+ m.*hand at .*footfall at 0 s")
endif()
