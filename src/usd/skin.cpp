#include "usd/skin.hpp"

namespace throng::usd {
namespace {

mat4 bind_pose(const FigureData& figure, uint32_t bone) {
  const mat4 pose = glm::inverse(bone_from_joints(figure, std::vector(joint_of_bone(figure, bone) + 1, mat4(1)), bone));
  return is_finite(pose) ? pose : mat4(1);
}

}  // namespace

Skin::Skin(const exports::Job& job, std::span<const JointInfo> joints, std::optional<uint32_t> gaze_mask)
    : figure_(job.figure) {
  const std::vector<Transform> locals = local_joints(*figure_, {{{figure_->rest_clip()}}});
  const std::vector<mat4> rests = joint_matrices(*figure_, locals);
  for (const auto& [name, parent] : joints) {
    const mat4& rest = rests[joints_.size()];
    joints_.push_back({(parent ? joints_[*parent].path + "/" : "") + names_(name), to_matrix(locals[joints_.size()]),
                       glm::determinant(rest) != 0 ? rest : mat4(1)});
  }
  // A joint has one bind pose in USD, so a second bone on it gets a joint of its own, which rides on the first.
  std::vector<uint32_t> joint_of;
  std::set<uint32_t> bound;
  for (uint32_t bone = 0; bone < figure_->first_socket_bone(); ++bone) {
    const uint32_t joint = joint_of_bone(*figure_, bone);
    const bool is_first = bound.insert(joint).second;
    if (is_first) joints_[joint].bind = bind_pose(*figure_, bone);
    joint_of.push_back(is_first ? joint : add_joint(joints_[joint].path + "/", "bone", mat4(1), bone));
  }

  for (uint32_t vertex = 0; vertex < job.levels.front().vertices; ++vertex) {
    Weights& weights = weights_.emplace_back();
    for (const auto [bone, weight] : job.influences(job.levels.front().index, vertex))
      weights.emplace_back(bone, exports::fraction(weight, exports::whole_weight));
    const size_t own = weights.size();
    if (gaze_mask) add_helpers(weights, *gaze_mask, rests);
    for (auto& [bone, weight] : std::span(weights).first(own)) bone = joint_of.at(bone);
  }
}

uint32_t Skin::add_joint(const std::string& parent, std::string_view name, const mat4& rest, uint32_t bone) {
  joints_.push_back({parent + names_(name), rest, bind_pose(*figure_, bone)});
  return static_cast<uint32_t>(joints_.size() - 1);
}

void Skin::add_helpers(Weights& weights, uint32_t mask, std::span<const mat4> rests) {
  const auto turns = [&](uint32_t bone) { return bone_share(figure_->view(), figure_->rig.record(), bone, mask) > 0; };
  std::array<float, 2> sides{};
  for (const auto& [bone, weight] : weights) sides[turns(bone) ? 1 : 0] += weight;
  // Both sides give up as much, so the vertex keeps its share of the turn.
  const float given = std::min(sides[0], sides[1]);
  for (size_t i = 0, own = weights.size(); given > 0 && i < own; ++i) {
    const auto [bone, weight] = weights[i];
    if (!helpers_.contains(bone))
      helpers_[bone] = add_joint("", "half_turn", rests[joint_of_bone(*figure_, bone)], bone);
    weights.emplace_back(helpers_[bone], weight * given / sides[turns(bone) ? 1 : 0]);
    weights[i].second = std::max(weight - weights.back().second, 0.0F);
  }
}

void Skin::describe(Prim& top, Prim& mesh) const {
  Prim& skeleton = top.add("Skeleton", "skeleton");
  skeleton.apply("SkelBindingAPI");
  skeleton.set("uniform token[] joints = {}", list(joints_, std::mem_fn(&Joint::path)));
  skeleton.set("uniform matrix4d[] bindTransforms = {}",
               list(joints_, [](const Joint& one) { return glm::dmat4(one.bind); }));
  skeleton.set("uniform matrix4d[] restTransforms = {}",
               list(joints_, [](const Joint& one) { return glm::dmat4(one.rest); }));

  const size_t each = std::ranges::max_element(weights_, {}, &Weights::size)->size();
  Weights all;
  for (const Weights& weights : weights_) {
    all.insert(all.end(), weights.begin(), weights.end());
    all.resize(all.size() + each - weights.size());
  }
  const std::string layout = fmt::format("(elementSize = {}; interpolation = \"vertex\")", each);
  mesh.apply("SkelBindingAPI");
  mesh.set("rel skel:skeleton = <{}>", skeleton.path);
  mesh.set("matrix4d primvars:skel:geomBindTransform = {}", text(glm::dmat4(1)));
  mesh.set("int[] primvars:skel:jointIndices = {} {}", list(std::views::keys(all)), layout);
  mesh.set("float[] primvars:skel:jointWeights = {} {}", list(std::views::values(all)), layout);
}

std::string Skin::animated_joints() const {
  std::vector<std::string> paths;
  for (const Joint& joint : std::span(joints_).first(figure_->rig.joints.size())) paths.push_back(joint.path);
  for (const auto& [bone, joint] : helpers_) paths.push_back(joints_[joint].path);
  return list(paths);
}

std::vector<Transform> Skin::pose(const ClipMix& mix) const {
  std::vector<Transform> locals = local_joints(*figure_, mix);
  if (helpers_.empty() && mix.adjustment.turn.w == 1) return locals;
  const std::vector<mat4> joints = joint_matrices(*figure_, locals);
  turn_joint(*figure_, mix.adjustment, locals);
  for (const auto& [bone, joint] : helpers_)
    locals.push_back(to_transform(partly_turned(mix.adjustment, joints[joint_of_bone(*figure_, bone)], 0.5F)));
  return locals;
}

}  // namespace throng::usd
