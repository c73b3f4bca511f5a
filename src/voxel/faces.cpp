// Greedy meshing, chunk by chunk. A rectangle then gains a vertex wherever another's corner lies on its edge: at a
// T-junction the rasteriser rounds the two sides differently, and the background sparkles through.
#include <algorithm>
#include <atomic>
#include <bitset>

#include "base/failure.hpp"
#include "base/parallel.hpp"
#include "throng/limits.hpp"
#include "voxel/meshing.hpp"
#include "voxel/storage.hpp"

namespace throng {
namespace {

struct Rectangle {
  ivec3 corner{};
  uint8_t u_axis = 0;  ///< From u to v is counter-clockwise, seen from outside.
  uint8_t v_axis = 0;
  uint8_t width = 0;
  uint8_t height = 0;
  Voxel value = 0;
};

ivec3 unit(int axis) {
  return {axis == 0, axis == 1, axis == 2};
}

/// Takes the rectangles out of `mask`, each as wide and then as tall as it can be.
template <typename Emit>
void merge_slice(std::span<Voxel> mask, int columns, int rows, const Emit& emit) {
  for (int v = 0; v < rows; ++v) {
    for (int u = 0; u < columns; ++u) {
      const Voxel value = mask[v * columns + u];
      if (value == 0) continue;
      int width = 1;
      while (u + width < columns && mask[v * columns + u + width] == value) ++width;
      int height = 0;
      for (; v + height < rows; ++height) {
        const std::span<Voxel> row = mask.subspan((v + height) * columns + u, width);
        if (std::ranges::count(row, value) != width) break;
        std::ranges::fill(row, 0);
      }
      emit(u, v, width, height, value);
    }
  }
}

std::vector<Rectangle> merge_chunk(const VoxelGrid& grid, ivec3 corner) {
  if (GridStorage::buried(grid, corner)) return {};
  const std::pair<ivec3, ivec3> extent = GridStorage::extent(grid, corner);
  const ivec3 size = extent.second - extent.first;
  const std::vector<Voxel> voxels = read_box(grid, extent.first - 1, extent.second + 1);
  const ivec3 stride(1, size.x + 2, (size.x + 2) * (size.y + 2));

  std::vector<Rectangle> rectangles;
  std::array<Voxel, size_t{chunk_side} * chunk_side> mask{};
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const bool positive = face % 2 == 0;
    const int u_axis = (axis + (positive ? 1 : 2)) % 3;
    const int v_axis = 3 - axis - u_axis;
    const int columns = size[u_axis];
    const int across = stride[u_axis];
    const int ahead = positive ? stride[axis] : -stride[axis];
    for (int slice = 0; slice < size[axis]; ++slice) {
      for (int v = 0; v < size[v_axis]; ++v) {
        const Voxel* voxel = &voxels[(slice + 1) * stride[axis] + (v + 1) * stride[v_axis] + across];
        for (int u = 0; u < columns; ++u, voxel += across) mask[v * columns + u] = voxel[ahead] == 0 ? *voxel : 0;
      }
      const ivec3 plane = extent.first + unit(axis) * (positive ? slice + 1 : slice);
      merge_slice(mask, columns, size[v_axis], [&](int u, int v, int width, int height, Voxel value) {
        rectangles.push_back({plane + unit(u_axis) * u + unit(v_axis) * v, static_cast<uint8_t>(u_axis),
                              static_cast<uint8_t>(v_axis), static_cast<uint8_t>(width), static_cast<uint8_t>(height),
                              value});
      });
    }
  }
  return rectangles;
}

/// A bit for each point of the lattice.
class Marks {
 public:
  auto operator[](ivec3 point) {
    if (const ivec3 corner = corner_of(point, chunk_side); latest_ == nullptr || corner != latest_corner_) {
      latest_corner_ = corner;
      latest_ = &chunks_[to_public(corner)];
    }
    return (*latest_)[index_in(ivec3(chunk_side), point - latest_corner_)];
  }

 private:
  using Bits = std::bitset<size_t{chunk_side} * chunk_side * chunk_side>;
  std::map<Int3, Bits> chunks_;
  Bits* latest_ = nullptr;
  ivec3 latest_corner_{};
};

void triangulate(const Rectangle& rectangle, Marks& corners, Primitive& primitive) {
  const ivec3 u = unit(rectangle.u_axis);
  const ivec3 v = unit(rectangle.v_axis);
  ivec3 point = rectangle.corner;
  const auto walk = [&](ivec3 step, int length) {
    for (int i = 0; i < length; ++i, point += step) {
      if (i == 0 || corners[point]) primitive.positions.push_back(to_public(vec3(point)));
    }
    return static_cast<uint32_t>(primitive.positions.size());
  };
  const auto first = static_cast<uint32_t>(primitive.positions.size());
  walk(u, rectangle.width);
  const uint32_t opposite = walk(v, rectangle.height);
  walk(-u, rectangle.width);
  const uint32_t end = walk(-v, rectangle.height);
  primitive.normals.resize(end, to_public(glm::cross(vec3(u), vec3(v))));

  // Zips together the two ways round to the opposite corner. No three points of a triangle can then be in line.
  uint32_t right = first + 1;
  uint32_t left = end - 1;
  primitive.indices.insert(primitive.indices.end(), {first, right, left});
  while (left - right > 2) {
    if (opposite - right >= left - opposite) {
      primitive.indices.insert(primitive.indices.end(), {right, right + 1, left});
      ++right;
    } else {
      primitive.indices.insert(primitive.indices.end(), {right, left - 1, left});
      --left;
    }
  }
  primitive.indices.insert(primitive.indices.end(), {right, opposite, left});
}

}  // namespace

std::map<Voxel, Primitive> merge_faces(const VoxelGrid& grid) {
  const std::vector<Int3> chunks = grid.chunks();
  std::vector<std::vector<Rectangle>> rectangles(chunks.size());
  std::atomic<uint64_t> count = 0;
  parallel_for(chunks.size(), [&](size_t i) {
    rectangles[i] = merge_chunk(grid, to_glm(chunks[i]));
    if (4 * (count += rectangles[i].size()) > limits::vertices) {
      fail(ErrorCode::over_limit, "its faces need more than the limit of {} vertices. Split it.", limits::vertices);
    }
  });

  Marks corners;
  for (const std::vector<Rectangle>& chunk : rectangles) {
    for (const Rectangle& r : chunk) {
      const ivec3 u = unit(r.u_axis) * int{r.width};
      const ivec3 v = unit(r.v_axis) * int{r.height};
      for (const ivec3 offset : {ivec3(0), u, v, u + v}) corners[r.corner + offset] = true;
    }
  }
  std::map<Voxel, Primitive> primitives;
  for (const std::vector<Rectangle>& chunk : rectangles) {
    for (const Rectangle& rectangle : chunk) triangulate(rectangle, corners, primitives[rectangle.value]);
  }
  return primitives;
}

}  // namespace throng
