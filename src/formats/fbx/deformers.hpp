// What bends a mesh: a skin, and blend shapes. Both speak of its control points, from which the vertices come.
#pragma once

#include "formats/fbx/rig.hpp"
#include "formats/polygons.hpp"

namespace throng::formats::fbx {

/// One slider, which passes through its in-between shapes on its way to the full one.
struct ShapeChannel {
  struct Stop {
    double percent = 0;
    std::optional<uint32_t> target;  ///< Unset: the mesh's own shape.
  };

  /// Sets the weights of its own targets.
  void weigh(double percent, std::span<float> weights) const;

  const Object* object = nullptr;
  std::string property;     ///< Of the object, which holds the percentage.
  std::vector<Stop> stops;  ///< In order, and at least two.
};

struct Deformers {
  /// Its binds are from the space of the mesh's node. Vertices that nothing weighs have a last joint, not listed here.
  Skin skin;
  std::vector<ShapeChannel> channels;
};

/// Gives `parts` their joints, weights and morph targets.
Deformers read_deformers(Import& import, const Document& document, const Rig& rig, const Object& geometry,
                         size_t points, std::span<Polygons::Welded> parts);

}  // namespace throng::formats::fbx
