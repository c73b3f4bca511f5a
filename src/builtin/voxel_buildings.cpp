// Buildings, in units of 0.2 m.
#include "builtin/voxel_painter.hpp"

namespace throng::builtin {
namespace {

enum Paint : Voxel { none, wall, timber, stone, dark_stone, roof, dark_roof, trim, window };

constexpr float storey = 13;

VoxelPainter painter_for(float resolution, Colour of_wall, Colour of_roof, Colour of_trim) {
  return {5,
          resolution,
          {{"wall", of_wall},
           {"timber", {0.13F, 0.065F, 0.03F}},
           {"stone", {0.42F, 0.39F, 0.35F}},
           {"dark-stone", {0.3F, 0.28F, 0.27F}},
           {"roof", of_roof},
           {"dark-roof", {0.72F * of_roof.r, 0.68F * of_roof.g, 0.72F * of_roof.b}},
           {"trim", of_trim},
           {.name = "window", .colour = {1, 0.42F, 0.07F}, .glow = 0.9F}}};
}

/// A box of walls. Its sides are numbered from the front, turning towards +X.
struct Block {
  vec2 centre, half;  ///< In x and z.
  float bottom, top;

  [[nodiscard]] vec3 min() const { return {centre.x - half.x, bottom, centre.y - half.y}; }
  [[nodiscard]] vec3 max() const { return {centre.x + half.x, top, centre.y + half.y}; }
  [[nodiscard]] float half_length(int side) const { return half[side % 2]; }
  /// `at` counts along the side from its middle, up from the block's bottom, and out from the wall's face.
  [[nodiscard]] vec3 on(int side, vec3 at) const {
    const float out = (side < 2 ? 1.0F : -1.0F) * (half[1 - side % 2] + at.z);
    return vec3(centre.x, bottom + at.y, centre.y) + (side % 2 == 0 ? vec3(at.x, 0, out) : vec3(out, 0, at.x));
  }
};

void paint(VoxelPainter& painter, const Block& block, int side, vec3 from, vec3 to, Paint value) {
  painter.box(block.on(side, from), block.on(side, to), value);
}

void add_masonry(VoxelPainter& painter, const Block& block) {
  painter.shape(block.min(), block.max(), [](vec3 at) {
    const float course = std::floor(at.y / 2);
    return speckle({at.x / 4 + course / 2, course, at.z / 4 + course / 2}) < 0.3F ? dark_stone : stone;
  });
}

void add_window(VoxelPainter& painter, const Block& block, int side, vec2 sill, float height, bool shutters) {
  const vec3 at(sill, 0);
  if (shutters) paint(painter, block, side, at + vec3(-4, 0, 0), at + vec3(4, height, 1), trim);
  paint(painter, block, side, at + vec3(-2, 0, 0), at + vec3(2, height, 1), none);
  paint(painter, block, side, at + vec3(-2, 0, -1), at + vec3(2, height, 0), window);
  paint(painter, block, side, at + vec3(-3, -1, -1), at + vec3(3, 0, 1), timber);
}

void add_door(VoxelPainter& painter, const Block& block, vec2 size) {
  paint(painter, block, 0, {-size.x - 1, 0, -2}, {size.x + 1, size.y + 1, 1}, timber);
  paint(painter, block, 0, {-size.x, 1, -1}, {size.x, size.y, 1}, none);
  paint(painter, block, 0, {-size.x, 1, -2}, {size.x, size.y, -1}, trim);
  paint(painter, block, 0, {-size.x - 1, 0, 0}, {size.x + 1, 1, 3}, stone);
}

/// One storey of stone, or of plaster in a timber frame, with a window in each bay but the door's.
void add_storey(VoxelPainter& painter, const Block& block, bool framed) {
  if (framed) painter.box(block.min(), block.max(), wall);
  if (!framed) add_masonry(painter, block);
  for (int side = 0; side < 4; ++side) {
    const float half = block.half_length(side);
    const int bays = static_cast<int>(half / 5.5F);
    const float width = 2 * half / static_cast<float>(bays);
    for (int bay = 0; bay <= bays; ++bay) {
      const float start = std::round(static_cast<float>(bay) * width - half);
      const float post = std::min(start, half - 1);
      if (framed) paint(painter, block, side, {post, 0, -1}, {post + 1, storey, 0}, timber);
      const bool has_door = side == 0 && block.bottom == 0 && 2 * bay + 1 == bays;
      if (bay < bays && !has_door)
        add_window(painter, block, side, {std::round(start + width / 2), 5}, 5, side % 2 == 0);
    }
    paint(painter, block, side, {-half, storey - 1, -1}, {half, storey, 0}, timber);
    if (framed) paint(painter, block, side, {-half, 0, -1}, {half, 2, 0}, block.bottom == 0 ? stone : timber);
  }
  if (block.bottom == 0) add_door(painter, block, {3, 10});
}

/// `ridge` is 0 if that runs along x, and 1 if along z. `pitch` is the rise over the run.
void add_roof(VoxelPainter& painter, const Block& block, int ridge, float pitch, Paint gable = wall) {
  constexpr float eaves = 3;
  const float thickness = std::max(2.5F, painter.voxel_size) * std::max(pitch, 1.0F);
  const float span = block.half[1 - ridge];
  painter.shape(vec3(block.min().x, block.top, block.min().z) - eaves,
                block.max() + vec3(eaves, pitch * span + thickness, eaves), [&](vec3 at) {
                  const vec2 from_centre = glm::abs(vec2(at.x, at.z) - block.centre);
                  const float above = at.y - block.top - pitch * (span - from_centre[1 - ridge]);
                  if (above > thickness) return none;
                  if (above > 0)
                    return speckle(at / vec3(3, 2, 3)) < 0.3F || from_centre[1 - ridge] < 1 ? dark_roof : roof;
                  const bool inside = at.y > block.top && glm::all(glm::lessThan(from_centre, block.half));
                  return !inside ? none : above > -1.5F && painter.voxel_size < 2 ? timber : gable;
                });
  for (const int side : {1 - ridge, 3 - ridge})
    add_window(painter, block, side, {0, block.top - block.bottom + 2}, 4, false);
}

void add_chimney(VoxelPainter& painter, vec2 at, float from, float to) {
  add_masonry(painter, {at, {2, 2}, from, to});
  painter.box({at.x - 3, to - 2, at.y - 3}, {at.x + 3, to - 1, at.y + 3}, dark_stone);
  painter.box({at.x - 1, to - 1, at.y - 1}, {at.x + 1, to, at.y + 1}, none);
}

constexpr Colour plaster{0.85F, 0.76F, 0.58F};
constexpr Colour tiles{0.55F, 0.13F, 0.05F};
constexpr Colour slates{0.13F, 0.18F, 0.27F};

}  // namespace

VoxelModel cottage(float resolution) {
  VoxelPainter painter = painter_for(resolution, plaster, {0.62F, 0.42F, 0.14F}, {0.06F, 0.22F, 0.3F});
  const Block house{{0, 0}, {18, 12}, 0, storey};
  add_storey(painter, house, true);
  add_roof(painter, house, 0, 1);
  add_chimney(painter, {11, -3}, storey, 32);
  return painter.model;
}

VoxelModel farmhouse(float resolution) {
  VoxelPainter painter = painter_for(resolution, plaster, tiles, {0.07F, 0.24F, 0.1F});
  const Block upstairs{{0, 0}, {18, 17}, storey, 2 * storey};
  add_storey(painter, {{0, 0}, {17, 15}, 0, storey}, false);
  add_storey(painter, upstairs, true);
  add_roof(painter, upstairs, 1, 1);
  add_chimney(painter, {-7, -8}, 2 * storey, 48);
  return painter.model;
}

VoxelModel inn(float resolution) {
  VoxelPainter painter = painter_for(resolution, plaster, slates, {0.45F, 0.06F, 0.04F});
  const Block upstairs{{0, 0}, {28, 15}, storey, 2 * storey};
  const Block bay{{0, 9}, {11, 10}, storey, 2 * storey};
  add_storey(painter, {{0, 0}, {28, 14}, 0, storey}, true);
  add_storey(painter, upstairs, true);
  add_storey(painter, bay, true);
  add_roof(painter, upstairs, 0, 1);
  add_roof(painter, bay, 1, 1);
  for (const float x : {-20.0F, 20.0F}) add_chimney(painter, {x, 0}, 2 * storey, 48);
  return painter.model;
}

VoxelModel barn(float resolution) {
  VoxelPainter painter = painter_for(resolution, {0.42F, 0.07F, 0.04F}, {0.25F, 0.2F, 0.17F}, {0.7F, 0.62F, 0.5F});
  const Block shed{{0, 0}, {16, 21}, 0, 17};
  painter.box(shed.min(), shed.max(), wall);
  for (int side = 0; side < 4; ++side) {
    const float half = shed.half_length(side);
    for (const float x : {-half, half - 1}) paint(painter, shed, side, {x, 0, -1}, {x + 1, shed.top, 0}, trim);
    paint(painter, shed, side, {-half, 0, -1}, {half, 2, 0}, stone);
    for (const float x : {-9.0F, 9.0F}) {
      if (side > 0) add_window(painter, shed, side, {x, 7}, 3, false);
    }
  }
  add_door(painter, shed, {7, 14});
  add_roof(painter, shed, 1, 0.75F);
  return painter.model;
}

VoxelModel chapel(float resolution) {
  VoxelPainter painter = painter_for(resolution, plaster, slates, {0.3F, 0.1F, 0.04F});
  const Block nave{{0, -8}, {17, 26}, 0, 24};
  const Block tower{{0, 24}, {10, 10}, 0, 66};
  painter.box(nave.min(), nave.max(), wall);
  add_masonry(painter, {nave.centre, nave.half + 1.0F, 0, 4});
  add_roof(painter, nave, 1, 1);
  add_masonry(painter, tower);
  painter.box(tower.min() + vec3(0, 48, 0), tower.max(), wall);
  painter.box(tower.min() + vec3(-1, 46, -1), tower.max() + vec3(1, -18, 1), dark_stone);
  add_door(painter, tower, {4, 14});
  add_window(painter, tower, 0, {0, 26}, 9, false);
  for (int side = 0; side < 4; ++side) {
    for (const float x : {-4.0F, 4.0F}) add_window(painter, tower, side, {x, 53}, 8, false);
    for (const float x : {-18.0F, -6.0F, 6.0F, 18.0F}) {
      if (side % 2 == 1) add_window(painter, nave, side, {x, 8}, 11, false);
    }
  }
  painter.shape({-13, tower.top, 11}, {13, 108, 37}, [&](vec3 at) {
    const float left = 1 - (at.y - tower.top) / 42;
    const bool inside = std::max(std::abs(at.x), std::abs(at.z - tower.centre.y)) < 0.8F + left * (7 + 5 * left);
    return !inside ? none : speckle(at / 3.0F) < 0.3F ? dark_roof : roof;
  });
  return painter.model;
}

VoxelModel stall(float resolution) {
  VoxelPainter painter = painter_for(resolution, {0.9F, 0.86F, 0.76F}, {0.7F, 0.08F, 0.05F}, {0.9F, 0.45F, 0.04F});
  painter.box({-7, 0, 0}, {7, 4, 5}, timber);
  for (const float x : {-6.0F, -2.0F, 2.0F}) painter.box({x, 4, 1}, {x + 3, 5, 4}, x == -2 ? roof : trim);
  for (const float x : {-7.0F, 6.0F}) {
    for (const float z : {-5.0F, 4.0F}) painter.box({x, 0, z}, {x + 1, 12, z + 1}, timber);
  }
  painter.shape({-8, 10, -7}, {8, 16, 7}, [](vec3 at) {
    const bool in_awning = std::abs(at.y - 14 + std::abs(at.z) / 2) < 1;
    return !in_awning ? none : glm::fract(at.x / 4) < 0.5F ? roof : wall;
  });
  return painter.model;
}

/// Its deck is level with the anchor, and runs along x.
VoxelModel bridge(float resolution) {
  VoxelPainter painter = painter_for(resolution, plaster, tiles, {0.36F, 0.22F, 0.1F});
  add_masonry(painter, {{0, 0}, {40, 13}, -5, 0});
  for (const float side : {-1.0F, 1.0F}) {
    painter.box({-40, 4, 12 * side}, {40, 5, 13 * side}, trim);
    for (const float x : {-40.0F, -20.0F, 0.0F, 20.0F, 40.0F}) {
      add_masonry(painter, {{x, 12 * side}, {2, 2}, -10, 6});
      painter.box({x - 1, 6, 12 * side - 1}, {x + 1, 8, 12 * side + 1}, window);
    }
  }
  return painter.model;
}

}  // namespace throng::builtin
