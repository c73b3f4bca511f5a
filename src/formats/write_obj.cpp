#include <fmt/core.h>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "throng/formats.hpp"

namespace throng {
namespace {

void check(const PosedMesh& mesh) {
  if (!mesh.normals.empty() && mesh.normals.size() != mesh.positions.size()) {
    fail(ErrorCode::invalid_argument, "the mesh has {} normals for {} vertices", mesh.normals.size(),
         mesh.positions.size());
  }
  if (mesh.indices.size() % 3 != 0) {
    fail(ErrorCode::invalid_argument, "the mesh's {} indices do not make whole triangles", mesh.indices.size());
  }
  for (const uint32_t index : mesh.indices) {
    if (index < mesh.positions.size()) continue;
    fail(ErrorCode::invalid_argument, "vertex {} is out of range: the mesh has {}", index, mesh.positions.size());
  }
}

}  // namespace

Result<void> write_obj(const PosedMesh& mesh, const std::filesystem::path& path) {
  return guarded(path.string(), [&] {
    check(mesh);
    std::string text;
    for (const Vec3& p : mesh.positions) text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
    for (const Vec3& n : mesh.normals) text += fmt::format("vn {} {} {}\n", n.x, n.y, n.z);
    const auto face = fmt::runtime(mesh.normals.empty() ? "f {0} {1} {2}\n" : "f {0}//{0} {1}//{1} {2}//{2}\n");
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
      text += fmt::format(face, mesh.indices[i] + 1, mesh.indices[i + 1] + 1, mesh.indices[i + 2] + 1);
    }
    write_file_atomically(path, {reinterpret_cast<const uint8_t*>(text.data()), text.size()});
  });
}

}  // namespace throng
