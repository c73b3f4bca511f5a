throng_add_library(formats throng::bake)
target_sources(throng_formats PRIVATE
  base64.cpp images.cpp import.cpp model_files.cpp phong.cpp polygons.cpp read_bvh.cpp read_model.cpp read_obj.cpp see_through.cpp
  specular.cpp read_radiance.cpp write_exr.cpp video.cpp write_obj.cpp
  fbx/binary.cpp fbx/clips.cpp fbx/curve.cpp fbx/deformers.cpp fbx/document.cpp fbx/fbx.cpp fbx/materials.cpp
  fbx/meshes.cpp fbx/record.cpp fbx/rig.cpp fbx/take.cpp fbx/text.cpp
  gltf/accessor.cpp gltf/clips.cpp gltf/document.cpp gltf/draco.cpp gltf/materials.cpp gltf/meshes.cpp
  gltf/meshopt.cpp gltf/scene.cpp gltf/uri.cpp gltf/variants.cpp vox/chunks.cpp vox/scene.cpp)
throng_link_dependencies(throng_formats PACKAGES draco meshoptimizer OpenEXR Imath MODULES stb libwebp tinyobjloader zlib
                         LIBRARIES Iex OpenEXRCore)
target_link_libraries(throng_formats PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
