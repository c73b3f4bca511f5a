find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)

throng_add_tests(formats
  SOURCES damage_test.cpp fbx_curves_test.cpp fbx_file.cpp fbx_test.cpp files_test.cpp
          gltf_compression_test.cpp gltf_extensions_test.cpp gltf_file.cpp gltf_materials_test.cpp gltf_test.cpp
          posing.cpp radiance_test.cpp samples_test.cpp
  LIBRARIES throng::formats draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::webp)
if(NOT WIN32)
  target_sources(formats_tests PRIVATE faults_test.cpp) # It kills processes, and stands in for fsync.
endif()
