# A user's project. It takes throng from a git URL, from a folder, or from an installed package.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(throng GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_TAG})
  FetchContent_MakeAvailable(throng)
elseif(FOLDER)
  add_subdirectory(${FOLDER} throng)
else()
  find_package(throng 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

if(TARGET throng::stage)
  add_executable(stage_only stage_only.cpp)
  target_link_libraries(stage_only PRIVATE throng::stage)
  # So that every library on the link line shows in the program.
  target_link_options(stage_only PRIVATE LINKER:--no-as-needed)

  add_library(plugin SHARED plugin.cpp)
  target_link_libraries(plugin PRIVATE throng::stage)
  target_compile_options(plugin PRIVATE -fno-exceptions -fno-rtti)
  target_link_options(plugin PRIVATE LINKER:--no-undefined)
endif()
if(TARGET throng::formats)
  add_executable(crowd crowd.cpp)
  target_link_libraries(crowd PRIVATE throng::formats throng::renderer)
endif()
