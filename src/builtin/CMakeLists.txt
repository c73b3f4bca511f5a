target_sources(throng_bake PRIVATE blocky_body.cpp blocky_clips.cpp builtin.cpp fish.cpp keying.cpp sculptor.cpp shapes.cpp)
target_sources(throng_bake PRIVATE bird.cpp dragon.cpp)
target_sources(throng_bake PRIVATE cavalry.cpp equipment.cpp human.cpp limbs.cpp soldier.cpp spectator.cpp zombie.cpp)
