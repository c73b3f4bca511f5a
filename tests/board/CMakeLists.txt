throng_add_tests(board SOURCES board_test.cpp LIBRARIES throng::board)
