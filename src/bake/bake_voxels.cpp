#include "base/failure.hpp"
#include "voxel/storage.hpp"

namespace throng {

Result<Figure> bake(const VoxelModel& model, const BakeOptions& options) {
  return guarded(model.name, [&] {
    Source source{.nodes = {{.mesh = 0}}, .meshes = {{}}};
    std::map<Voxel, Primitive> faces;
    const VoxelBox box = model.voxels.bounds();
    for_each_cube(to_glm(box.min), to_glm(box.max), 1, [&](ivec3 p) {
      const Voxel value = model.voxels.at(to_public(p));
      if (value > model.roles.size())
        fail(ErrorCode::invalid_argument, "the value {} has no role, so no colour", value);
      for (int face = 0; value != 0 && face < 6; ++face) {
        const glm::mat3 axes(1);
        const vec3 n = axes[face / 2] * (face % 2 == 0 ? 1.0F : -1.0F);
        if (model.voxels.at(to_public(p + ivec3(n))) != 0) continue;
        const vec3 u = axes[(face / 2 + 1) % 3];
        const vec3 v = glm::cross(n, u);
        for (const vec3 c : {-u - v, u - v, u + v, -u - v, u + v, v - u}) {
          faces[value].positions.push_back(
              to_public((vec3(p) + (n + c + 1.0F) / 2.0F - to_glm(model.anchor)) / model.voxels_per_metre));
        }
      }
    });
    for (auto& [value, primitive] : faces) {
      const VoxelRole& role = model.roles[value - 1];
      primitive.material = source.materials.size();
      source.materials.push_back(
          {.base_colour = role.colour, .metallic = role.metallic, .roughness = role.roughness, .role = role.name});
      source.meshes[0].primitives.push_back(std::move(primitive));
    }
    Figure figure = bake(std::move(source), options).value();
    return figure;
  });
}

}  // namespace throng
