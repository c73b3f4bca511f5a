// The built-in voxel models by name, and a villager of rigid voxel parts.
#include <algorithm>

#include "base/failure.hpp"
#include "base/names.hpp"
#include "builtin/figures.hpp"
#include "builtin/keying.hpp"
#include "builtin/voxel_painter.hpp"
#include "throng/builtin.hpp"

namespace throng {
namespace builtin {
namespace {

struct Design {
  const char* name;
  VoxelModel (*paint)(float);
};

constexpr std::array<Design, 11> designs{{{"oak", oak},
                                          {"birch", birch},
                                          {"poplar", poplar},
                                          {"pine", pine},
                                          {"cottage", cottage},
                                          {"farmhouse", farmhouse},
                                          {"inn", inn},
                                          {"barn", barn},
                                          {"chapel", chapel},
                                          {"stall", stall},
                                          {"bridge", bridge}}};

Source as_source(VoxelModel model) {
  return to_source({.models = {std::move(model)}, .nodes = {{.name = "body", .mesh = 0}}}).value();
}

enum Part : uint32_t { torso, head, left_arm, right_arm, left_leg, right_leg };
enum Paint : Voxel { none, skin, hair, shirt, trousers, leather, eye };

constexpr float voxel_m = 0.1F;
constexpr float leg_voxels = 6;
constexpr float swing = 0.5F;  ///< Of the legs in a walk, each way, in radians.

VoxelRig villager_rig() {
  VoxelRig rig;
  struct Block {
    vec3 from, to;
    Paint paint;
  };
  // In voxels. Blocks count from the joint, and the joint from its parent.
  const auto add_part = [&](const char* name, vec3 joint, std::initializer_list<Block> blocks) {
    VoxelPainter painter(1 / voxel_m, 1 / voxel_m,
                         {{"skin", {0.8F, 0.5F, 0.35F}},
                          {"hair", {0.16F, 0.07F, 0.03F}},
                          {"shirt", {0.6F, 0.1F, 0.07F}},
                          {"trousers", {0.1F, 0.12F, 0.2F}},
                          {"", {0.08F, 0.04F, 0.02F}},
                          {"", {0.01F, 0.01F, 0.02F}}});
    for (const auto& [from, to, paint] : blocks) painter.box(from, to, paint);
    painter.model.anchor = {0.5F, 0, 0.5F};  // Parts are an odd number of voxels across.
    const auto index = static_cast<uint32_t>(rig.models.size());
    rig.models.push_back(std::move(painter.model));
    rig.nodes.push_back({.name = name,
                         .parent = index == torso ? std::nullopt : std::optional<uint32_t>(torso),
                         .rest = {.position = to_public(joint * voxel_m)},
                         .mesh = index});
  };
  add_part("torso", {0, leg_voxels, 0}, {{{-2, -1, -1}, {3, 6, 2}, shirt}, {{-2, 1, -1}, {3, 2, 2}, leather}});
  add_part("head", {0, 6, 0},
           {{{-2, 0, -2}, {3, 5, 3}, hair},
            {{-2, 0, 0}, {3, 3, 3}, skin},
            {{-1, 3, 2}, {2, 4, 3}, skin},
            {{-1, 2, 2}, {0, 3, 3}, eye},
            {{1, 2, 2}, {2, 3, 3}, eye}});
  for (const float side : {1.0F, -1.0F}) {
    const float outer = std::min(side, 0.0F);
    add_part(side > 0 ? "arm.l" : "arm.r", {3 * side, 5, -0.5F},
             {{{outer, -3, 0}, {outer + 2, 1, 2}, shirt}, {{outer, -5, 0}, {outer + 2, -3, 2}, skin}});
  }
  for (const float side : {1.0F, -1.0F}) {
    add_part(side > 0 ? "leg.l" : "leg.r", {1.3F * side - 0.5F, 0, -0.5F},
             {{{0, -leg_voxels, 0}, {2, 0, 2}, trousers}, {{0, -leg_voxels, 0}, {2, 1 - leg_voxels, 3}, leather}});
  }
  return rig;
}

void walk(float phase, std::span<JointPose> parts) {
  // The planted foot goes back at an even speed, so that it does not slide.
  const float reach = 4 * std::abs(phase - 0.5F) - 1;
  const float angle = std::asin(reach * std::sin(swing));
  parts[torso].shift.y = leg_voxels * voxel_m * (std::cos(angle) - 1) / 2;
  parts[left_leg].angles.x = angle;
  parts[right_leg].angles.x = -angle;
  parts[left_arm].angles.x = -swing * cosine(phase);
  parts[right_arm].angles.x = swing * cosine(phase);
}

void idle(float phase, std::span<JointPose> parts) {
  parts[head].angles = {0.08F * sine(3 * phase), 0.45F * sine(phase), 0};
  parts[left_arm].angles.x = -0.35F + 0.35F * cosine(2 * phase);
}

void wave(float phase, std::span<JointPose> parts) {
  parts[head].angles.z = 0.08F * sine(phase);
  parts[right_arm].angles.z = -2.4F + 0.3F * sine(phase);
}

}  // namespace

Source voxel_tree() {
  return as_source(oak(3));
}

Source voxel_house() {
  return as_source(farmhouse(5));
}

Source voxel_villager() {
  VoxelRig rig = villager_rig();
  // `add_clip` keys the joints of a skin, and the rig needs none of its own.
  Source keyed{.nodes = rig.nodes, .skins = {{.joints = {torso, head, left_arm, right_arm, left_leg, right_leg}}}};
  add_clip(keyed, {.name = "walk", .duration = 1, .stride = {0, 0, 4 * leg_voxels * voxel_m * std::sin(swing)}}, walk);
  add_clip(keyed, {.name = "idle", .duration = 5}, idle);
  add_clip(keyed, {.name = "wave", .duration = 0.8F, .share = 0.3F}, wave);
  rig.clips = std::move(keyed.clips);
  return to_source(rig).value();
}

}  // namespace builtin

Result<VoxelModel> builtin_voxels(std::string_view name, float voxels_per_metre) {
  return guarded("builtin_voxels", [&] {
    const std::vector<std::string> names = names_of(builtin::designs);
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) fail_unknown_name("model", name, names);
    if (!(voxels_per_metre >= 1 && voxels_per_metre <= 20))
      fail(ErrorCode::invalid_argument, "voxels_per_metre must be from 1 to 20, not {}", voxels_per_metre);
    VoxelModel model = builtin::designs[found - names.begin()].paint(voxels_per_metre);
    model.name = *found;
    return model;
  });
}

}  // namespace throng
