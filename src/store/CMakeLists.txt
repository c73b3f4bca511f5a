target_sources(throng_stage PRIVATE crowd.cpp events.cpp extent.cpp heap.cpp palettes.cpp playbacks.cpp
                                    resident_figure.cpp store.cpp track_stack.cpp)
