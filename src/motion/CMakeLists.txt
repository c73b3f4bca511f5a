target_sources(throng_stage PRIVATE placing.cpp)

foreach(name follow_paths follow_sockets)
  throng_add_shader(throng_stage ${name} ${name}.comp)
endforeach()
