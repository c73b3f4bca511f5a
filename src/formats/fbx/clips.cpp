// A take's curves are of Euler angles, pivots and percentages. They become straight keys that follow the result.
#include "formats/fbx/clips.hpp"

#include <set>

#include "source/evaluate.hpp"
#include "source/track.hpp"

namespace throng::formats::fbx {
namespace {

/// Of the figure's size, of a scale, and in half radians.
constexpr float tolerance = 4e-4F;
/// Keys as close as this are frames that an exporter baked.
constexpr double longest_frame_s = 1 / 19.5;
constexpr float frame_tolerance = 1.5e-3F;

/// How far each node may stray in its parent's space, for the same effect on the figure.
std::vector<float> reaches_of(const Source& source) {
  const std::vector<mat4> world = Evaluator(source).pose(nullptr, 0).world;
  std::vector<Bounds> boxes(source.meshes.size());
  for (size_t i = 0; i < boxes.size(); ++i) {
    for (const Primitive& primitive : source.meshes[i].primitives) {
      for (const Vec3& position : primitive.positions) boxes[i].add(to_glm(position));
    }
  }
  Bounds figure;
  for (size_t i = 0; i < world.size(); ++i) {
    if (boxes.empty()) figure.add(vec3(world[i][3]));
    if (!source.nodes[i].mesh) continue;
    const Bounds& box = boxes[*source.nodes[i].mesh];
    for (const vec3 corner : {box.min, box.max}) figure.add(vec3(world[i] * vec4(corner, 1)));
  }
  const float size = glm::length(figure.size());
  std::vector<float> reaches;
  reaches.reserve(world.size());
  for (const Node& node : source.nodes) {
    const float reach = size / (node.parent ? glm::length(world[*node.parent] * vec4(1, 1, 1, 0)) : 1);
    reaches.push_back(std::isnormal(reach) ? reach : 1);
  }
  return reaches;
}

class ClipMaker {
 public:
  ClipMaker(Import& import, const Rig& rig, std::span<const float> reaches, const Take& take, bool by_blender)
      : clip{.name = take.stack->name, .duration = static_cast<float>(take.stop - take.start)},
        import_(&import),
        rig_(&rig),
        reaches_(reaches),
        take_(&take),
        by_blender_(by_blender) {}

  void add_transform(const Rig::Entry& entry) {
    if (!take_->keys(*entry.model) && entry.inherit == Rig::Inherit::fully) return;
    const NodeMotion motion(*rig_, entry, *take_);
    if (!motion.keyed()) return;
    ++keyed;
    using Local = NodeMotion::Local;
    const float reach = reaches_[entry.unscaler.value_or(entry.node)];
    const auto blends = [&](const Keyed<Local>& from, const Keyed<Local>& to, float t, const Local& exact) {
      const bool is_frame = to.time > from.time && to.time - from.time < longest_frame_s;
      Transform wanted = exact.node;
      if (is_frame) {
        // What Euler angles do between baked frames is not the artist's where they were made from Blender's
        // quaternions, or where they flip at gimbal lock and spin the node round.
        const quat straight = glm::slerp(to_glm(from.value.node.rotation), to_glm(to.value.node.rotation), t);
        const bool flips = std::abs(glm::dot(straight, to_glm(wanted.rotation))) < 0.97F &&
                           std::abs(glm::dot(to_glm(from.value.node.rotation), to_glm(to.value.node.rotation))) > 0.97F;
        if (by_blender_ || flips) wanted.rotation = to_public(straight);
      }
      const float most = is_frame ? frame_tolerance : tolerance;
      return !(
          blend_error(from.value.node, to.value.node, t, wanted, reach) > most ||
          (entry.unscaler && blend_error(from.value.unscaler, to.value.unscaler, t, exact.unscaler, reach) > most));
    };
    const auto keys = resample(
        motion.moments(), [&](double time) { return motion.at(time); }, blends);
    add_channels(entry.node, keys, &Local::node);
    if (entry.unscaler) add_channels(*entry.unscaler, keys, &Local::unscaler);
  }

  void add_shapes(const Instance& instance) {
    const std::vector<Animated> percents = percents_of(instance, *take_);
    if (std::ranges::none_of(percents, &Animated::keyed)) return;
    ++keyed;
    const auto at = [&](double time) {
      import_->reserve(percents.size(), sizeof(float));
      return weights_of(instance, percents, time);
    };
    Channel channel{.node = instance.holder, .property = Property::morph_weights};
    for (const auto& [time, weights] : resample(moments_of(percents), at, weights_blend)) {
      channel.times.push_back(seconds(time));
      channel.values.insert(channel.values.end(), weights.begin(), weights.end());
    }
    clip.channels.push_back(std::move(channel));
  }

  /// What is hidden is scaled to nothing.
  void add_visibility(const Instance& instance) {
    const std::vector<Animated> switches = rig_->switches_of(*instance.entry, *take_);
    if (std::ranges::none_of(switches, &Animated::keyed)) return;
    ++keyed;
    std::vector<Moment> moments = moments_of(switches);
    std::ranges::sort(moments, {}, &Moment::time);
    Channel channel{.node = instance.holder, .property = Property::scale, .interpolation = Interpolation::step};
    const Vec3 full = rig_->geometric(*instance.entry).scale;
    for (size_t i = 0; i < moments.size(); ++i) {
      const double until = moments[std::min(i + 1, moments.size() - 1)].time;
      const Vec3 scale = is_shown(switches, (moments[i].time + until) / 2) ? full : Vec3{};
      channel.times.push_back(seconds(moments[i].time));
      channel.values.insert(channel.values.end(), {scale.x, scale.y, scale.z});
    }
    clip.channels.push_back(std::move(channel));
  }

  Clip clip;
  size_t keyed = 0;  ///< How many nodes and meshes the take has curves for.

 private:
  [[nodiscard]] float seconds(double time) const { return static_cast<float>(time - take_->start); }

  [[nodiscard]] std::vector<Moment> moments_of(std::span<const Animated> properties) const {
    std::vector<Moment> moments{{take_->start}, {take_->stop}};
    for (const Animated& property : properties) property.add_moments(*import_, take_->start, take_->stop, moments);
    return moments;
  }

  void add_channels(uint32_t node, std::span<const Keyed<NodeMotion::Local>> keys, Transform NodeMotion::Local::*part) {
    import_->reserve(keys.size(), sizeof(Transform));
    std::vector<Keyed<Transform>> own;
    own.reserve(keys.size());
    for (const auto& [time, local] : keys) own.push_back({seconds(time), local.*part});
    add_track(clip, node, track_through(import_->source.nodes[node].rest, own));
  }

  Import* import_;
  const Rig* rig_;
  std::span<const float> reaches_;
  const Take* take_;
  bool by_blender_;
};

/// A constraint that was baked left keys on its node. One that was not would pull it along with whatever moves.
void refuse_live_constraints(const Rig& rig, const Take& take, std::span<const Object* const> constraints,
                             const std::vector<bool>& carries) {
  if (constraints.empty()) return;
  std::vector<bool> moves(carries.size());
  for (const Rig::Entry& entry : rig.entries)
    moves[entry.node] = take.keys(*entry.model) || (entry.parent != nullptr && moves[entry.parent->node]);
  for (const Object* constraint : constraints) {
    const Object* pulled = nullptr;
    bool anything_moves = false;
    for (const auto& [object, role] : constraint->inputs) {
      const Rig::Entry* entry = rig.find(object);
      if (entry == nullptr) continue;
      anything_moves = anything_moves || moves[entry->node];
      const bool held = role.starts_with("Constrained") || role == "First Joint";
      if (held && carries[entry->node] && !take.keys(*object)) pulled = object;
    }
    if (pulled == nullptr || !anything_moves) continue;
    fail(ErrorCode::unsupported, "{} moves {}, and constraints are not evaluated. Export with \"Bake Animation\" on",
         constraint->label(), pulled->label());
  }
}

/// For each node, whether a mesh or a joint hangs from it.
std::vector<bool> carriers_of(const Source& source, const Rig& rig, std::span<const Instance> instances) {
  std::vector<bool> carries(source.nodes.size());
  const auto mark = [&](uint32_t first) {
    for (std::optional node = first; node && !carries[*node]; node = source.nodes[*node].parent) carries[*node] = true;
  };
  for (const Instance& instance : instances) mark(instance.holder);
  for (const Skin& skin : source.skins) std::ranges::for_each(skin.joints, mark);
  for (const Rig::Entry& entry : rig.entries) {
    if (instances.empty() && entry.model->type == "LimbNode") mark(entry.node);
  }
  return carries;
}

/// Blender names a take "Armature|Walk", and one that it had imported "Armature|Walk|BaseLayer".
/// Mixamo names every take "mixamo.com", and only the file says what it is.
std::string short_name(std::string_view take, const std::string& file) {
  for (const std::string_view layer : {"|BaseLayer", "|Base Layer", "|Layer0"}) {
    if (take.ends_with(layer)) take.remove_suffix(layer.size());
  }
  take.remove_prefix(take.rfind('|') + 1);
  return take.empty() || take.starts_with("mixamo.com") ? file : std::string(take);
}

/// Blender exports each action once for each object. The take that keys the most gets the short name.
void name_clips(std::span<Clip> clips, std::span<const size_t> keyed, const std::string& file) {
  std::map<std::string, size_t> owners;
  for (size_t i = 0; i < clips.size(); ++i) {
    size_t& owner = owners.try_emplace(short_name(clips[i].name, file), i).first->second;
    if (keyed[i] > keyed[owner]) owner = i;
  }
  std::set<std::string> taken;
  for (size_t i = 0; i < clips.size(); ++i) {
    std::string& name = clips[i].name;
    std::string base = short_name(name, file);
    if (owners[base] != i && base != file) base = name;
    name = base;
    for (int number = 2; !taken.insert(name).second; ++number) name = fmt::format("{} {}", base, number);
  }
}

}  // namespace

void read_clips(Import& import, const Document& document, const Rig& rig, std::span<const Instance> instances,
                std::span<const Take> takes) {
  if (takes.empty()) return;
  Source& source = import.source;
  const std::vector<float> reaches = reaches_of(source);
  const std::vector<bool> carries = carriers_of(source, rig, instances);
  std::vector<const Object*> constraints;
  for (const Object& object : document.objects) {
    if (object.kind == "Constraint" && object.number("Active", 1) != 0 && object.number("Weight", 100) != 0)
      constraints.push_back(&object);
  }
  std::vector<size_t> keyed;
  for (const Take& take : takes) {
    ClipMaker maker(import, rig, reaches, take, document.by_blender);
    about(*take.stack, [&] {
      refuse_live_constraints(rig, take, constraints, carries);
      for (const Rig::Entry& entry : rig.entries) about(*entry.model, [&] { maker.add_transform(entry); });
      for (const Instance& instance : instances) {
        about(*instance.entry->model, [&] {
          maker.add_shapes(instance);
          maker.add_visibility(instance);
        });
      }
    });
    if (take.keys_any("Material") || take.keys_any("Texture"))
      import.warn(fmt::format("the take \"{}\" animates materials, which stay as they are at rest", take.stack->name));
    if (maker.keyed == 0) continue;
    source.clips.push_back(std::move(maker.clip));
    keyed.push_back(maker.keyed);
  }
  name_clips(source.clips, keyed, import.model().stem().string());
}

}  // namespace throng::formats::fbx
