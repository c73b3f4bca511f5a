#include <set>

#include "base/failure.hpp"
#include "formats/assimp/convert.hpp"
#include "source/evaluate.hpp"
#include "source/track.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats::assimp {
namespace {

class TakeReader {
 public:
  TakeReader(Import& import, const Rig& rig, const aiAnimation& take) : import_(&import), rig_(&rig), take_(&take) {
    // assimp measures a take that states no span by its nodes' keys. With morphs alone, that leaves nonsense.
    if (take.mDuration / take.mTicksPerSecond >= 0) return;
    double first = std::numeric_limits<double>::infinity();
    double last = -first;
    for (const aiMeshMorphAnim* morph : std::span(take.mMorphMeshChannels, take.mNumMorphMeshChannels)) {
      for (const aiMeshMorphKey& key : std::span(morph->mKeys, morph->mNumKeys)) {
        first = std::min(first, key.mTime);
        last = std::max(last, key.mTime);
      }
    }
    if (first <= last) span_ticks_ = {first, last};
  }

  Clip read() {
    Clip clip{.name = take_->mName.C_Str(), .duration = seconds(span_ticks_.second)};
    std::map<uint32_t, std::vector<const aiNodeAnim*>> by_node;
    for (const aiNodeAnim* motion : std::span(take_->mChannels, take_->mNumChannels)) {
      const auto node = rig_->by_name.find(split_helper_name(motion->mNodeName).first);
      if (node != rig_->by_name.end()) by_node[node->second].push_back(motion);
    }
    for (const auto& [node, motions] : by_node) add_track(clip, node, track_of(rig_->entries.at(node), motions));
    for (const aiMeshMorphAnim* morph : std::span(take_->mMorphMeshChannels, take_->mNumMorphMeshChannels)) {
      add_morphs(clip, *morph);
    }
    return clip;
  }

 private:
  [[nodiscard]] float seconds(double ticks) const {
    const auto time = static_cast<float>((ticks - span_ticks_.first) / take_->mTicksPerSecond);
    if (!std::isfinite(time)) fail(ErrorCode::bad_file, "the take \"{}\" has no usable times", take_->mName.C_Str());
    return time;
  }

  template <typename Key, typename Numbers>
  std::optional<Channel> channel_of(Property property, std::span<Key> keys, const Numbers& numbers) const {
    if (keys.empty()) return std::nullopt;
    import_->reserve(keys.size(), sizeof(Key));
    Channel channel{.property = property};
    for (const Key& key : keys) {
      const auto value = numbers(key.mValue);
      channel.times.push_back(seconds(key.mTime));
      channel.values.insert(channel.values.end(), value.begin(), value.end());
    }
    return channel;
  }

  [[nodiscard]] Track keys_of(const aiNodeAnim& motion, quat afterwards = {1, 0, 0, 0}) const {
    const auto scaled = [](float by) {
      return [by](aiVector3D v) { return std::array{v.x * by, v.y * by, v.z * by}; };
    };
    const auto turned = [&](const aiQuaternion& key) {
      const quat q = quat(key.w, key.x, key.y, key.z) * afterwards;
      return std::array{q.x, q.y, q.z, q.w};
    };
    return {
        .channels = {channel_of(Property::position, std::span(motion.mPositionKeys, motion.mNumPositionKeys),
                                scaled(rig_->metres_per_unit)),
                     channel_of(Property::rotation, std::span(motion.mRotationKeys, motion.mNumRotationKeys), turned),
                     channel_of(Property::scale, std::span(motion.mScalingKeys, motion.mNumScalingKeys), scaled(1))}};
  }

  [[nodiscard]] Track track_of(const Rig::Entry& entry, std::span<const aiNodeAnim* const> motions) const {
    std::vector<Track> chain;
    for (const Transform& part : entry.parts) chain.push_back({part});
    for (const aiNodeAnim* motion : motions) {
      const size_t part = pivot_part(split_helper_name(motion->mNodeName).second);
      if (part < chain.size()) {
        chain[part].channels = keys_of(*motion).channels;
        continue;
      }
      // Keys on the node itself are its whole transform, even where assimp 5.2 has made helpers for a pre- or
      // post-rotation. They hold the post-rotation where FBX means its inverse, which the helper has.
      const quat inverse_post = to_glm(entry.parts[pivot_part("PostRotation")].rotation);
      return keys_of(*motion, inverse_post * inverse_post);
    }
    return fold(chain);
  }

  /// Each of assimp's keys lists only the targets that are keyed at its time.
  void add_morphs(Clip& clip, const aiMeshMorphAnim& morph) const {
    const std::string_view name = morph.mName.C_Str();
    const auto holder = rig_->mesh_holders_by_name.find(name.substr(0, name.rfind('*')));
    if (holder == rig_->mesh_holders_by_name.end() || morph.mNumKeys == 0) return;
    const std::optional<uint32_t> mesh = import_->source.nodes[holder->second].mesh;
    std::vector<Channel> curves(mesh ? morph_target_count(import_->source.meshes[*mesh]) : 0);
    if (curves.empty()) return;

    Channel channel{.node = holder->second, .property = Property::morph_weights};
    for (const aiMeshMorphKey& key : std::span(morph.mKeys, morph.mNumKeys)) {
      channel.times.push_back(seconds(key.mTime));
      for (uint32_t i = 0; i < key.mNumValuesAndWeights; ++i) {
        if (key.mValues[i] >= curves.size()) continue;
        curves[key.mValues[i]].times.push_back(channel.times.back());
        curves[key.mValues[i]].values.push_back(static_cast<float>(key.mWeights[i]));
      }
    }
    import_->reserve(channel.times.size() * curves.size(), sizeof(float));
    for (const float time : channel.times) {
      for (const Channel& curve : curves) {
        float& weight = channel.values.emplace_back();
        if (!curve.times.empty()) sample_channel(curve, time, {&weight, 1});
      }
    }
    clip.channels.push_back(std::move(channel));
  }

  Import* import_;
  const Rig* rig_;
  const aiAnimation* take_;
  std::pair<double, double> span_ticks_{0, take_->mDuration};
};

/// Blender names a take "Armature|Walk", and one that it had imported "Armature|Walk|BaseLayer".
/// Mixamo names every take "mixamo.com", and only the file says what it is.
std::string short_name(std::string_view take, const std::string& file) {
  for (const std::string_view layer : {"|BaseLayer", "|Base Layer", "|Layer0"}) {
    if (take.ends_with(layer)) take.remove_suffix(layer.size());
  }
  take.remove_prefix(take.rfind('|') + 1);
  return take.empty() || take.starts_with("mixamo.com") ? file : std::string(take);
}

/// Blender exports each action once for each object. The take that moves the most gets the short name.
void name_takes(std::vector<Clip>& clips, const std::string& file) {
  std::map<std::string, const Clip*> owners;
  for (const Clip& clip : clips) {
    const Clip*& owner = owners[short_name(clip.name, file)];
    if (owner == nullptr || clip.channels.size() > owner->channels.size()) owner = &clip;
  }
  std::set<std::string> taken;
  for (Clip& clip : clips) {
    std::string base = short_name(clip.name, file);
    if (owners[base] != &clip && base != file) base = clip.name;
    clip.name = base;
    for (int number = 2; !taken.insert(clip.name).second; ++number) clip.name = fmt::format("{} {}", base, number);
  }
}

}  // namespace

void convert_takes(Import& import, const aiScene& scene, const Rig& rig) {
  check_limit("clips", scene.mNumAnimations, limits::clips);
  for (const aiAnimation* take : std::span(scene.mAnimations, scene.mNumAnimations)) {
    Clip clip = TakeReader(import, rig, *take).read();
    if (!clip.channels.empty()) import.source.clips.push_back(std::move(clip));
  }
  name_takes(import.source.clips, import.model().stem().string());
}

}  // namespace throng::formats::assimp
