target_sources(throng_stage PRIVATE actors.cpp crowd.cpp crowd_places.cpp equipment.cpp events.cpp itineraries.cpp pacing.cpp track_events.cpp extent.cpp heap.cpp looks.cpp
                                    palettes.cpp path.cpp placements.cpp playbacks.cpp resident_figure.cpp roster.cpp
                                    store.cpp terrain.cpp track_stack.cpp)
