#include "formats/fbx/rig.hpp"

#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats::fbx {
namespace {

bool is_even(dvec3 scale) {
  return glm::distance(scale, dvec3(scale.x)) <= 1e-4 * glm::length(scale);
}

/// A part that is scaled to nothing must still carry children that undo its scale.
dvec3 divisible(dvec3 scale) {
  constexpr double least = 1e-4;
  return glm::mix(scale, dvec3(least), glm::lessThan(glm::abs(scale), dvec3(least)));
}

/// Whether `test` holds for a property at any key of any take.
template <typename Test>
bool ever(Import& import, std::span<const Take> takes, const Object& model, std::string_view property,
          const Test& test) {
  return std::ranges::any_of(takes, [&](const Take& take) {
    if (!take.keys(model)) return false;
    const Animated animated = take.animated(model, property, dvec3(1));
    std::vector<Moment> moments{{take.start}, {take.stop}};
    animated.add_moments(import, take.start, take.stop, moments);
    return std::ranges::any_of(moments, [&](const Moment& moment) { return test(animated.at(moment.time)); });
  });
}

/// Takes the file's right, up and front to +X, +Y and +Z.
Transform axes_of(const Object& settings) {
  mat3 axes(0);
  int row = 0;
  for (const std::string key : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const double axis = settings.number(key, row);
    if (axis >= 0 && axis <= 2) axes[static_cast<int>(axis)][row] = settings.number(key + "Sign", 1) < 0 ? -1 : 1;
    ++row;
  }
  if (glm::determinant(axes) == 0) fail(ErrorCode::bad_file, "its GlobalSettings do not name three different axes");
  return to_transform(mat4(axes));
}

}  // namespace

Rig::Rig(Import& import, const Document& document, std::span<const Take> takes)
    : import_(&import), document_(&document) {
  add_node({.name = "RootNode", .rest = axes_of(document.settings)});
  list_models();
  for (Entry& entry : entries) about(*entry.model, [&] { survey(entry, takes); });
  for (Entry& entry : entries) {
    if (entry.inherit == Inherit::fully) continue;
    if (entry.parent->uneven) entry.unscaler = add_node({entry.model->name + " scale", entry.parent->node});
    if (entry.unscaler || entry.inherit == Inherit::not_at_all) entries[entry.parent - entries.data()].divides = true;
  }
  const Take rest;
  std::vector<Node>& nodes = import.source.nodes;
  for (const Entry& entry : entries) {
    const NodeMotion::Local local = about(*entry.model, [&] { return NodeMotion(*this, entry, rest).at(0); });
    nodes[entry.node].rest = local.node;
    if (!entry.unscaler) continue;
    nodes[entry.node].parent = entry.unscaler;
    nodes[*entry.unscaler].rest = local.unscaler;
  }
}

uint32_t Rig::add_node(Node node) const {
  std::vector<Node>& nodes = import_->source.nodes;
  check_limit("nodes or more", nodes.size() + 1, limits::nodes);
  nodes.push_back(std::move(node));
  return static_cast<uint32_t>(nodes.size() - 1);
}

const Rig::Entry* Rig::find(const Object* model) const {
  const auto found = entry_of_.find(model);
  return found != entry_of_.end() ? &entries[found->second] : nullptr;
}

void Rig::list_models() {
  std::vector<std::pair<const Object*, const Entry*>> pending;
  size_t count = 0;
  for (const Object& object : document_->objects) {
    if (object.kind != "Model") continue;
    ++count;
    const auto is_parent = [](const Link& link) { return link.object->kind == "Model" && link.property.empty(); };
    if (std::ranges::none_of(object.outputs, is_parent)) pending.emplace_back(&object, nullptr);
  }
  check_limit("nodes", count, limits::nodes);
  entries.reserve(count);  // They point to each other.
  std::ranges::reverse(pending);
  while (!pending.empty()) {
    const auto [model, parent] = pending.back();
    pending.pop_back();
    if (!entry_of_.emplace(model, entries.size()).second) {
      if (find(model)->parent == parent) continue;
      fail(ErrorCode::bad_file, "{} has two parents", model->label());
    }
    entries.push_back({model, parent, add_node({model->name, parent != nullptr ? parent->node : 0})});
    const std::vector<const Object*> children = model->inputs_of("Model");
    for (size_t i = children.size(); i-- > 0;) pending.emplace_back(children[i], &entries.back());
  }
  if (entries.size() < count) fail(ErrorCode::bad_file, "there is a cycle among its nodes");
}

void Rig::survey(Entry& entry, std::span<const Take> takes) const {
  const Object& model = *entry.model;
  const Entry* parent = entry.parent;
  const double inherit = parent != nullptr ? model.number("InheritType", 1) : 1;
  if (inherit == 0) {
    entry.inherit = Inherit::along_own_axes;
    entry.scaled_by = parent;
  } else if (inherit == 2) {
    entry.inherit = Inherit::not_at_all;
    entry.scaled_by = parent->scaled_by;
  }
  entry.uneven = (entry.scaled_by != nullptr && entry.scaled_by->uneven) ||
                 !is_even(model.vector("Lcl Scaling", dvec3(1))) ||
                 ever(*import_, takes, model, "Lcl Scaling", [](dvec3 scale) { return !is_even(scale); });

  const bool visible = model.number("Visibility", 1) != 0;
  entry.switches = ever(*import_, takes, model, "Visibility", [&](dvec3 value) { return (value.x != 0) != visible; });
  entry.hidden = !visible && !entry.switches;
  if (parent == nullptr) return;
  // throng makes its own levels of detail, from the finest.
  const bool coarse = parent->model->type == "LodGroup" && &entry != parent + 1;
  if (coarse) entry.hidden = true;
  if (document_->by_blender || model.number("Visibility Inheritance", 1) == 0) return;
  entry.hidden_with = parent;
  entry.hidden = entry.hidden || parent->hidden;
  entry.switches = entry.switches || parent->switches;
}

std::vector<Animated> Rig::switches_of(const Entry& entry, const Take& take) const {
  std::vector<Animated> switches;
  for (const Entry* at = &entry; at != nullptr && at->switches; at = at->hidden_with) {
    import_->reserve(1, sizeof(Animated));
    switches.push_back(take.animated(*at->model, "Visibility", dvec3(1)));
  }
  return switches;
}

Transform Rig::geometric(const Entry& entry) const {
  const Object& model = *entry.model;
  return {to_public(vec3(model.vector("GeometricTranslation", dvec3(0)) * document_->metres_per_unit)),
          to_public(quat(from_euler(model.vector("GeometricRotation", dvec3(0))))),
          to_public(vec3(model.vector("GeometricScaling", dvec3(1))))};
}

NodeMotion::NodeMotion(const Rig& rig, const Rig::Entry& entry, const Take& take)
    : rig_(&rig), entry_(&entry), take_(&take) {
  const Object& model = *entry.model;
  for (const std::string_view name : {"Lcl Translation", "Lcl Rotation", "Lcl Scaling", "PreRotation", "PostRotation",
                                      "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"}) {
    parts_.push_back(take.animated(model, name, dvec3(parts_.size() == scaling ? 1 : 0)));
  }
  if (model.number("RotationActive", 1) != 0 && model.number("RotationSpaceForLimitOnly", 0) == 0) {
    const double order = model.number("RotationOrder", 0);
    parts_[rotation].rotation_order = order >= 0 && order <= 5 ? static_cast<size_t>(order) : 0;
  } else {
    parts_[pre_rotation] = parts_[post_rotation] = {};
  }
  pre_ = from_euler(parts_[pre_rotation].at(take.start));
  post_ = from_euler(parts_[post_rotation].at(take.start));

  const bool needs_parent = entry.unscaler || entry.inherit == Rig::Inherit::not_at_all;
  for (const Rig::Entry* at = needs_parent ? entry.parent : nullptr; at != nullptr;
       at = entry.unscaler ? at->scaled_by : nullptr) {
    rig.import_->reserve(1, sizeof(Animated));
    parts_.push_back(take.animated(*at->model, "Lcl Scaling", dvec3(1)));
  }
}

bool NodeMotion::keyed() const {
  return std::ranges::any_of(parts_, &Animated::keyed);
}

std::vector<Moment> NodeMotion::moments() const {
  std::vector<Moment> moments{{take_->start}, {take_->stop}};
  for (const Animated& part : parts_) part.add_moments(*rig_->import_, take_->start, take_->stop, moments);
  return moments;
}

/// Autodesk's T Roff Rp Rpre R Rpost⁻¹ Rp⁻¹ Soff Sp S Sp⁻¹ is one move, one turn and one scale.
NodeMotion::Local NodeMotion::at(double time) const {
  rig_->import_->reserve(parts_.size(), 1);  // It bounds the work that a file can ask for.
  const auto part = [&](size_t index) { return parts_[index].at(time); };
  const auto turn_of = [&](Part index, const glm::dquat& still) {
    return parts_[index].keyed() ? from_euler(part(index)) : still;
  };
  const glm::dquat turn = turn_of(pre_rotation, pre_) * from_euler(part(rotation), parts_[rotation].rotation_order) *
                          glm::conjugate(turn_of(post_rotation, post_));
  dvec3 scale = entry_->divides ? divisible(part(scaling)) : part(scaling);
  const dvec3 position = part(translation) + part(rotation_offset) + part(rotation_pivot) +
                         turn * (part(scaling_offset) + (1.0 - scale) * part(scaling_pivot) - part(rotation_pivot));
  const Vec3 place = to_public(vec3(position * rig_->document_->metres_per_unit));

  // The whole scale of the parent is undone before the turn, and what is inherited of it comes back after.
  dvec3 above(1);
  for (size_t i = first_ancestor; i < parts_.size(); ++i) above *= divisible(part(i));
  if (entry_->inherit == Rig::Inherit::not_at_all) scale /= divisible(part(first_ancestor));
  if (!entry_->unscaler) return {{place, to_public(quat(turn)), to_public(vec3(scale))}};
  return {{{}, to_public(quat(turn)), to_public(vec3(scale * above))}, {place, {}, to_public(vec3(1.0 / above))}};
}

}  // namespace throng::formats::fbx
