#include <cctype>
#include <map>

#include "base/failure.hpp"
#include "base/names.hpp"
#include "edit/append.hpp"
#include "edit/patterns.hpp"
#include "edit/retime.hpp"
#include "source/evaluate.hpp"
#include "source/track.hpp"
#include "throng/edit.hpp"

namespace throng {
namespace {

void check_partner(const Source& source) {
  validate(source);
  if (coarsest_level(source) > 0) {
    fail(ErrorCode::unsupported, "it has an artist's levels, which would show only one of mount and rider");
  }
}

/// Blender leads a clip's name with its armature's, as in "Horse|Walk".
std::string plain_name(std::string_view name) {
  std::string plain(name.substr(name.find_last_of('|') + 1));
  std::ranges::transform(plain, plain.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return plain;
}

/// For each of the mount's clips, the rider's.
std::vector<std::optional<uint32_t>> pair_clips(const Source& mount, const Source& rider, const Seat& seat) {
  std::map<std::string, uint32_t> by_name;
  for (uint32_t i = 0; i < rider.clips.size(); ++i) by_name.try_emplace(plain_name(rider.clips[i].name), i);
  std::vector<std::optional<uint32_t>> partners;
  for (const Clip& clip : mount.clips) {
    const auto namesake = by_name.find(plain_name(clip.name));
    partners.push_back(namesake != by_name.end() ? std::optional(namesake->second) : std::nullopt);
  }
  const auto find = [](const Source& source, const std::string& pattern) {
    return guarded(source.name, [&] { return find_matches("clip", {&pattern, 1}, names_of(source.clips)); }).value();
  };
  for (const auto& [ours, theirs] : seat.clips) {
    const std::vector<uint32_t> partner = find(rider, theirs);
    if (partner.size() > 1) {
      fail(ErrorCode::invalid_argument, "\"{}\" fits {} of the rider's clips, such as \"{}\" and \"{}\". Name one.",
           theirs, partner.size(), rider.clips[partner[0]].name, rider.clips[partner[1]].name);
    }
    for (const uint32_t clip : find(mount, ours)) partners[clip] = partner.front();
  }
  return partners;
}

/// Two nodes, since undoing a scale and then a rotation is the reverse of one node's order.
uint32_t add_saddle(Source& source, const Seat& seat) {
  const uint32_t carrier = find_by_name_or_index("node", seat.node, names_of(source.nodes));
  const Transform rest = to_transform(Evaluator(source).pose(nullptr, 0).world[carrier]);
  const vec3 unscale = 1.0F / to_glm(rest.scale);
  if (!is_finite(unscale)) fail(ErrorCode::invalid_argument, "node \"{}\" has a scale of zero", seat.node);
  const Transform unturn{.rotation = to_public(glm::conjugate(to_glm(rest.rotation)))};
  const uint32_t unscaled = append(source.nodes, {.parent = carrier, .rest = {.scale = to_public(unscale)}});
  return append(source.nodes, {.name = seat.prefix + "seat", .parent = unscaled, .rest = compose(unturn, seat.offset)});
}

/// Returns where the rider's first node now is.
uint32_t add_body(Source& source, const Source& rider, const Seat& seat) {
  const uint32_t saddle = add_saddle(source, seat);
  const size_t first_material = source.materials.size();
  std::vector<uint32_t> materials;
  for (const Material& material : rider.materials) materials.push_back(append_material(source, rider, material));
  append_variants(source, rider, materials, first_material);
  const uint32_t first_mesh = append_meshes(source, rider, materials);
  const auto first_skin = static_cast<uint32_t>(source.skins.size());
  const auto first_node = static_cast<uint32_t>(source.nodes.size());
  for (Skin skin : rider.skins) {
    for (uint32_t& joint : skin.joints) joint += first_node;
    source.skins.push_back(std::move(skin));
  }
  for (Node node : rider.nodes) {
    node.name = seat.prefix + node.name;
    node.parent = node.parent ? first_node + *node.parent : saddle;
    if (node.mesh) *node.mesh += first_mesh;
    if (node.skin) *node.skin += first_skin;
    source.nodes.push_back(std::move(node));
  }
  for (const Socket& socket : rider.sockets) {
    source.sockets.push_back({seat.prefix + socket.name, seat.prefix + socket.node});
  }
  return first_node;
}

void add_motion(Clip& clip, Clip riding, uint32_t first_node) {
  stretch_clip(riding, clip.duration);
  for (Channel& channel : riding.channels) {
    channel.node += first_node;
    clip.channels.push_back(std::move(channel));
  }
  clip.events.insert(clip.events.end(), riding.events.begin(), riding.events.end());
}

Source with_rider(Source source, const Source& rider, const Seat& seat,
                  std::span<const std::optional<uint32_t>> partners) {
  const uint32_t first_node = add_body(source, rider, seat);
  std::vector<std::string_view> alone;
  for (size_t i = 0; i < partners.size(); ++i) {
    if (partners[i]) add_motion(source.clips[i], rider.clips[*partners[i]], first_node);
    if (!partners[i] && !rider.clips.empty()) alone.push_back(source.clips[i].name);
  }
  if (!alone.empty()) {
    source.warnings.push_back(fmt::format("the rider stays in its rest pose in {} of the {} clips, such as \"{}\"",
                                          alone.size(), partners.size(), alone.front()));
  }
  for (size_t i = 0; partners.empty() && i < rider.clips.size(); ++i) {
    const Clip& clip = rider.clips[i];
    source.clips.push_back({.name = clip.name, .duration = clip.duration, .share = clip.share});
    add_motion(source.clips.back(), clip, first_node);
  }
  append_warnings(source, rider);
  validate_structure(source);
  return source;
}

}  // namespace

Result<void> add_rider(Source& into, const Source& rider, const Seat& seat) {
  return guarded([&] {
    guarded(into.name, [&] { check_partner(into); }).value();
    guarded(rider.name, [&] { check_partner(rider); }).value();
    const std::vector partners = pair_clips(into, rider, seat);
    into = guarded(into.name, [&] { return with_rider(into, rider, seat, partners); }).value();
  });
}

}  // namespace throng
