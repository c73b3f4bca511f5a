target_sources(throng_stage PRIVATE owners.cpp placing.cpp program.cpp readings.cpp swarm.cpp swarm_plan.cpp)

foreach(name follow_paths follow_sockets swarm_grid swarm_seed swarm_show swarm_steer)
  throng_add_shader(throng_stage ${name} ${name}.comp)
endforeach()
