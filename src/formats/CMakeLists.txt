find_package(nlohmann_json REQUIRED)

throng_add_library(formats throng::bake)
target_sources(throng_formats PRIVATE
  cut_outs.cpp images.cpp import.cpp model_files.cpp read_model.cpp specular.cpp write_exr.cpp video.cpp write_obj.cpp
  assimp/assimp.cpp assimp/materials.cpp assimp/meshes.cpp assimp/nodes.cpp assimp/takes.cpp
  gltf/accessor.cpp gltf/document.cpp gltf/draco.cpp gltf/field.cpp gltf/materials.cpp gltf/meshes.cpp
  gltf/meshopt.cpp gltf/scene.cpp gltf/uri.cpp gltf/variants.cpp vox/chunks.cpp vox/scene.cpp)
throng_link_dependencies(throng_formats PACKAGES assimp draco meshoptimizer tinyexr MODULES stb libwebp)
target_link_libraries(throng_formats PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
