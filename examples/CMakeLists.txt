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
