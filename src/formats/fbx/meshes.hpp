#pragma once

#include "formats/fbx/deformers.hpp"

namespace throng::formats::fbx {

/// A mesh on a node, with what a take may change of it.
struct Instance {
  const Rig::Entry* entry = nullptr;
  uint32_t holder = 0;  ///< The node itself, or a child that adds its geometric transform and can hide it.
  std::vector<ShapeChannel> channels;
};

/// Adds the meshes that show, with their skins and materials.
std::vector<Instance> read_meshes(Import& import, const Document& document, const Rig& rig);

/// The weight of each morph target, from the percentage of each channel.
std::vector<float> weights_of(const Instance& instance, std::span<const Animated> percents, double time);
std::vector<Animated> percents_of(const Instance& instance, const Take& take);

}  // namespace throng::formats::fbx
