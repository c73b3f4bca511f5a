throng_add_library(board throng::figure)
target_sources(throng_board PRIVATE board.cpp grid.cpp pieces.cpp save.cpp units.cpp)
