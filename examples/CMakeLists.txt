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

  find_package(Bullet REQUIRED)
  throng_add_example(fish_to_bullet throng::formats throng::renderer ${BULLET_LIBRARIES})
  target_include_directories(example_fish_to_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()
