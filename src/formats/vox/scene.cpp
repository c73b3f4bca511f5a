// Flattens the scene graph frame by frame, into a node for each model that each shape shows.
#include <algorithm>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "formats/vox/vox.hpp"
#include "source/validate.hpp"
#include "throng/formats.hpp"
#include "throng/limits.hpp"

namespace throng {
namespace formats::vox {
namespace {

/// The file holds no rate.
constexpr float frames_a_second = 10;
constexpr int64_t max_frames = 4096;
constexpr size_t max_depth = 256;

/// Between two keys a translation moves in whole voxels, rounded towards zero, and everything else waits. The format's
/// description does not say; these are the rules of opengametools' ogt_vox.
Key key_at(const SceneNode& node, int32_t frame) {
  if (node.keys.empty()) return {};
  if (node.loops) {
    const int64_t first = node.keys.begin()->first;
    const int64_t length = node.keys.rbegin()->first - first + 1;
    frame = static_cast<int32_t>(first + ((frame - first) % length + length) % length);
  }
  const auto next = node.keys.upper_bound(frame);
  if (next == node.keys.begin()) return next->second;
  auto [from, key] = *std::prev(next);
  if (next == node.keys.end()) return key;
  // Dividing last keeps a whole result whole.
  const double passed = 1.0 * frame - from;
  const double left = 1.0 * next->first - frame;
  key.translation = glm::trunc((key.translation * left + next->second.translation * passed) / (passed + left));
  return key;
}

class SceneBuilder {
 public:
  SceneBuilder(Import& import, const Document& document) : import_(import), document_(document) {
    std::set<int32_t> keyed{};
    for (const auto& [id, node] : document.nodes) {
      if (node.keys.size() > 1) keyed.insert({node.keys.begin()->first, node.keys.rbegin()->first});
    }
    if (keyed.empty()) return;
    const auto [first, last] = document.frames.value_or(std::pair(*keyed.begin(), *keyed.rbegin()));
    if (int64_t{last} - first >= max_frames) {
      fail(ErrorCode::over_limit, "its frames run from {} to {}, and the limit is {}", first, last, max_frames);
    }
    first_frame_ = first;
    frames_ = last - first + 1;
  }

  VoxelRig run() && {
    if (frames_ > 1) rig_.clips.push_back({"animation", static_cast<float>(frames_) / frames_a_second});
    visit(0, std::vector<Key>(frames_), "", 0);
    return std::move(rig_);
  }

 private:
  /// `world` has an entry for each frame.
  void visit(int32_t id, std::vector<Key> world, const std::string& inherited_name, size_t depth) {
    const auto found = document_.nodes.find(id);
    if (found == document_.nodes.end()) fail(ErrorCode::bad_file, "its scene needs node {}, which is missing", id);
    if (depth > max_depth) fail(ErrorCode::bad_file, "node {} contains itself, or lies over {} deep", id, max_depth);
    if (++visits_ > 4 * most_parts) fail(ErrorCode::over_limit, "its scene has more than {} parts", most_parts);
    import_.reserve(frames_, sizeof(Key));
    const SceneNode& node = found->second;
    if (node.hidden || document_.hidden_layers.contains(node.layer)) return;
    for (int32_t frame = 0; frame < frames_; ++frame) {
      const Key key = key_at(node, first_frame_ + frame);
      Key& sum = world[frame];
      sum = {sum.rotation * key.rotation, sum.translation + glm::dmat3(sum.rotation) * key.translation, key.model};
    }
    const std::string& name = node.name.empty() ? inherited_name : node.name;
    for (const int32_t child : node.children) visit(child, world, name, depth + 1);
    if (node.kind != SceneNode::Kind::shape || node.keys.empty()) return;

    std::set<std::pair<int32_t, bool>> looks;
    for (const Key& key : world) looks.emplace(key.model, glm::determinant(key.rotation) < 0);
    for (const auto& [model, mirrored] : looks) {
      if (model < 0 || static_cast<size_t>(model) >= document_.models.size()) {
        fail(ErrorCode::bad_file, "node {} shows model {}, but there are {}", id, model, document_.models.size());
      }
      add_part(name.empty() ? fmt::format("model_{}", model) : name, model, mirrored, world);
    }
  }

  void add_part(const std::string& name, int32_t model, bool mirrored, std::span<const Key> world) {
    import_.reserve(frames_, 3 * sizeof(Transform));
    import_.reserve(name.size(), 3);
    check_limit("nodes", rig_.nodes.size() + 1, most_parts);
    const mat3 to_y_up(y_up(vec3(1, 0, 0)), y_up(vec3(0, 1, 0)), y_up(vec3(0, 0, 1)));
    const auto node = static_cast<uint32_t>(rig_.nodes.size());
    std::array channels{Channel{node, Property::position, Interpolation::step},
                        Channel{node, Property::rotation, Interpolation::step},
                        Channel{node, Property::scale, Interpolation::step}};
    for (int32_t frame = 0; frame < frames_; ++frame) {
      const Key& key = world[frame];
      mat3 rotation = to_y_up * key.rotation * glm::transpose(to_y_up);
      const bool mirrors = glm::determinant(rotation) < 0;
      if (mirrors) rotation[0] = -rotation[0];
      const vec3 p = vec3(y_up(key.translation)) - rotation[1] * static_cast<float>(document_.pivot_heights[model]);
      const quat q = glm::quat_cast(rotation);
      const float s = key.model == model && mirrors == mirrored ? 1 : 0;
      if (frame == 0) rig_.nodes.push_back({.name = name, .rest = {to_public(p), to_public(q), {s, s, s}}});
      const float time = static_cast<float>(frame) / frames_a_second;
      add_key(channels[0], time, {p.x, p.y, p.z});
      add_key(channels[1], time, {q.x, q.y, q.z, q.w});
      add_key(channels[2], time, {s, s, s});
    }
    for (Channel& channel : channels) {
      if (channel.times.size() > 1) rig_.clips.front().channels.push_back(std::move(channel));
    }
    // The mirror gets a node that never moves, so that the faces' winding holds in every frame.
    if (mirrored) rig_.nodes.push_back({.parent = node, .rest = {.scale = {-1, 1, 1}}});
    rig_.nodes.back().mesh = model;
  }

  static void add_key(Channel& channel, float time, std::initializer_list<float> values) {
    if (!channel.times.empty() && std::equal(std::rbegin(values), std::rend(values), channel.values.rbegin())) return;
    channel.times.push_back(time);
    channel.values.insert(channel.values.end(), values);
  }

  Import& import_;
  const Document& document_;
  int32_t first_frame_ = 0;
  int32_t frames_ = 1;
  uint32_t visits_ = 0;
  VoxelRig rig_;
};

VoxelRig read_rig(Import& import, Bytes bytes) {
  Document document = parse(import, bytes);
  if (document.nodes.empty()) {
    // Before there were scenes, several models were the frames of an animation, each standing on the ground.
    SceneNode& shape = document.nodes[0] = {SceneNode::Kind::shape};
    for (int32_t i = 0; i < std::ssize(document.models); ++i) shape.keys[i].model = i;
    std::ranges::fill(document.pivot_heights, 0);
  }
  VoxelRig rig = SceneBuilder(import, document).run();
  rig.name = import.source.name;
  rig.models = std::move(document.models);
  rig.warnings = import.source.warnings;
  return rig;
}

}  // namespace

void read(Import& import, Bytes bytes) {
  VoxelRig rig = read_rig(import, bytes);
  rig.name.clear();  // The caller leads any message with the path.
  Source source = to_source(rig).value();
  source.name = import.source.name;
  import.source = std::move(source);
}

}  // namespace formats::vox

Result<VoxelRig> read_vox(const std::filesystem::path& path) {
  return guarded(path.string(), [&] {
    formats::Import import(path, {});
    import.source.name = path.filename().string();
    const std::vector<uint8_t> bytes = read_file(path, limits::file_bytes);
    import.note_read(bytes.size());
    return formats::vox::read_rig(import, bytes);
  });
}

}  // namespace throng
