// Builds a 10 m tree from voxels, bakes it to tree.throng, and prints what that cost.
// Usage: example_voxel_tree [VOXELS_PER_METRE]
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <throng/voxels.hpp>

namespace {

throng::VoxelModel make_tree(int per_metre) {
  const auto scale = static_cast<float>(per_metre);
  throng::VoxelModel tree{
      .name = "tree",
      .roles = {{"bark", {0.16F, 0.08F, 0.03F}}, {"leaves", {0.05F, 0.22F, 0.03F}}, {"shoots", {0.16F, 0.33F, 0.04F}}},
      .voxels_per_metre = scale};
  const throng::VoxelBox box{{-4 * per_metre, 0, -4 * per_metre}, {4 * per_metre, 10 * per_metre, 4 * per_metre}};
  const auto trunk = [&](throng::Vec3 p) { return std::max(std::hypot(p.x, p.z) - 0.45F * scale, p.y - 6 * scale); };
  tree.voxels.fill(box, 1, trunk).value();
  const auto add_leaves = [&](throng::Vec3 centre, float radius, throng::Voxel value) {
    const auto ball = [&](throng::Vec3 p) {
      return std::hypot(p.x - centre.x * scale, p.y - centre.y * scale, p.z - centre.z * scale) - radius * scale;
    };
    tree.voxels.fill(box, value, ball).value();
  };
  add_leaves({1.7F, 5.3F, 0.6F}, 1.8F, 2);
  add_leaves({-1.5F, 5.6F, 1.1F}, 1.7F, 3);
  add_leaves({-0.4F, 5.2F, -1.7F}, 1.8F, 3);
  add_leaves({0, 7.5F, 0}, 2.5F, 2);
  return tree;
}

}  // namespace

int main(int argc, char** argv) try {
  const long per_metre = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 3;
  if (per_metre < 1 || per_metre > 200) throw std::invalid_argument("give from 1 to 200 voxels a metre");
  const throng::VoxelModel tree = make_tree(static_cast<int>(per_metre));

  const auto start = std::chrono::steady_clock::now();
  const throng::Figure figure = throng::bake(tree).value();
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  figure.save("tree.throng").value();

  std::cout << tree.voxels.count() << " voxels, " << tree.voxels.exposed_faces() << " exposed faces\n"
            << "grid " << tree.voxels.memory_bytes() << " bytes, figure " << figure.memory().total() << " bytes\n"
            << figure.levels().front().triangles << " triangles, baked in " << took.count() << " ms\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
