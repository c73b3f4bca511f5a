# For `./dev usd`, which needs OpenUSD and so is not among the tests.
add_executable(usd_reference EXCLUDE_FROM_ALL reference.cpp)
throng_configure_target(usd_reference)
target_link_libraries(usd_reference PRIVATE throng::film)
