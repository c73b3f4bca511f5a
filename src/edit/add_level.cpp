#include <map>

#include "base/failure.hpp"
#include "edit/append.hpp"
#include "source/evaluate.hpp"
#include "throng/edit.hpp"

namespace throng {
namespace {

/// How far a bone's length may differ between the two files.
constexpr float bone_tolerance = 0.05F;

using Partners = std::vector<std::optional<uint32_t>>;

/// For each node of `from`, the node of `into` that has its name. Several of one name pair up in their order.
Partners find_namesakes(const Source& into, const Source& from) {
  std::map<std::string_view, std::pair<std::vector<uint32_t>, std::vector<uint32_t>>> by_name;
  for (uint32_t i = 0; i < into.nodes.size(); ++i) {
    if (into.nodes[i].level == 0) by_name[into.nodes[i].name].first.push_back(i);
  }
  for (uint32_t i = 0; i < from.nodes.size(); ++i) by_name[from.nodes[i].name].second.push_back(i);
  Partners partners(from.nodes.size());
  for (const auto& [name, nodes] : by_name) {
    const auto& [ours, theirs] = nodes;
    if (name.empty() && ours.size() != theirs.size()) continue;
    for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) partners[theirs[i]] = ours[i];
  }
  return partners;
}

void check_rig(const Source& into, const Source& from, const Partners& partners) {
  const auto refuse = [&](const std::string& why) {
    fail(ErrorCode::invalid_argument, "its rig is not that of {}: {}", into.name.empty() ? "the model" : into.name,
         why);
  };
  if (from.skins.empty() && !into.skins.empty() &&
      std::ranges::none_of(partners, [](const auto& partner) { return partner.has_value(); })) {
    refuse("it has no skin, and no node of the same name");
  }
  const std::vector<mat4> ours = Evaluator(into).pose(nullptr, 0).world;
  const std::vector<mat4> theirs = Evaluator(from).pose(nullptr, 0).world;
  size_t bones = 0;
  std::vector<uint32_t> stretched;
  for (const Skin& skin : from.skins) {
    for (const uint32_t joint : skin.joints) {
      if (!partners[joint]) refuse(fmt::format("that has no joint \"{}\"", from.nodes[joint].name));
      const std::optional parent = from.nodes[joint].parent;
      if (!parent || !partners[*parent]) continue;
      const float their_length = glm::distance(theirs[joint][3], theirs[*parent][3]);
      const float our_length = glm::distance(ours[*partners[joint]][3], ours[*partners[*parent]][3]);
      bones += our_length > 0 || their_length > 0 ? 1 : 0;
      if (std::abs(their_length - our_length) > bone_tolerance * our_length) stretched.push_back(joint);
    }
  }
  // A file's rest pose may have a few joints moved.
  if (2 * stretched.size() > bones) {
    refuse(fmt::format("its bones have other lengths, as \"{}\" does", from.nodes[stretched.front()].name));
  }
}

/// The model's material that a level's stands for: its namesake, or else one with the same colour image.
std::optional<uint32_t> find_original(std::span<const Material> originals, const Material& material) {
  auto found = material.name.empty() ? originals.end() : std::ranges::find(originals, material.name, &Material::name);
  if (found == originals.end() && material.base_colour_map) {
    found = std::ranges::find_if(originals, [&](const Material& other) {
      return other.base_colour_map && other.base_colour_map->image == material.base_colour_map->image;
    });
  }
  return found != originals.end() ? std::optional<uint32_t>(found - originals.begin()) : std::nullopt;
}

/// Lest a member change its look with distance, a level's material takes its original's swaps, for the images that
/// the two share. Any other image may be laid out differently.
void inherit_swaps(Source& source, uint32_t original, uint32_t heir) {
  for (TextureVariant& variant : source.variants) {
    std::vector<ImageSwap> inherited;
    for (const ImageSwap& swap : variant.swaps) {
      if (swap.material != original) continue;
      const std::optional<Texture>& map = map_of(source.materials[heir], swap.map);
      const auto is_own = [&](const ImageSwap& other) { return other.material == heir && other.map == swap.map; };
      if (!map || std::ranges::any_of(variant.swaps, is_own)) continue;
      if (map->image == map_of(source.materials[original], swap.map)->image) {
        inherited.push_back({heir, swap.image, swap.map});
      } else {
        source.warnings.push_back(
            fmt::format("a level's {} has a {} map of its own, which variant \"{}\" does not swap",
                        describe("material", heir, source.materials[heir].name),
                        map_names[static_cast<size_t>(swap.map)], variant.name));
      }
    }
    variant.swaps.insert(variant.swaps.end(), inherited.begin(), inherited.end());
    const auto factors = std::ranges::find(variant.factors, original, &FactorSwap::material);
    if (factors != variant.factors.end() && std::ranges::count(variant.factors, heir, &FactorSwap::material) == 0)
      variant.factors.emplace_back(FactorSwap(*factors)).material = heir;
  }
}

/// A coarse file is often exported without its textures, and then its materials mean the model's.
std::vector<uint32_t> adopt_materials(Source& into, const Source& from) {
  const auto first_new = static_cast<uint32_t>(into.materials.size());
  std::vector<uint32_t> places;
  for (const Material& material : from.materials) {
    const auto namesake = std::ranges::find(into.materials, material.name, &Material::name);
    const bool shared = !material.name.empty() && !material.base_colour_map && namesake != into.materials.end();
    places.push_back(shared ? namesake - into.materials.begin() : append_material(into, from, material));
  }
  append_variants(into, from, places, first_new);
  for (uint32_t heir = first_new; heir < into.materials.size() && !into.variants.empty(); ++heir) {
    const std::optional original = find_original(std::span(into.materials).first(first_new), into.materials[heir]);
    if (original) inherit_swaps(into, *original, heir);
  }
  return places;
}

void follow_morphs(Source& source, uint32_t leader, uint32_t follower) {
  const size_t targets = morph_target_count(source.meshes[*source.nodes[follower].mesh]);
  for (Clip& clip : source.clips) {
    const auto found = std::ranges::find_if(clip.channels, [&](const Channel& channel) {
      return channel.node == leader && channel.property == Property::morph_weights;
    });
    if (targets == 0 || found == clip.channels.end()) continue;
    if (channel_width(*found) != targets) {
      fail(ErrorCode::invalid_argument, "\"{}\" has {} morph targets, and {} in the full figure",
           source.nodes[follower].name, targets, channel_width(*found));
    }
    clip.channels[append(clip.channels, *found)].node = follower;
  }
}

Source with_level(Source source, const Source& coarser) {
  if (coarsest_level(coarser) > 0) fail(ErrorCode::invalid_argument, "it has levels of its own");
  const Partners partners = find_namesakes(source, coarser);
  check_rig(source, coarser, partners);

  const uint32_t level = coarsest_level(source) + 1;
  const uint32_t first_mesh = append_meshes(source, coarser, adopt_materials(source, coarser));
  const auto first_skin = static_cast<uint32_t>(source.skins.size());
  for (Skin skin : coarser.skins) {
    for (uint32_t& joint : skin.joints) joint = *partners[joint];
    source.skins.push_back(std::move(skin));
  }

  // A node with a namesake becomes a child that sits exactly on it. The others keep their own place.
  std::vector<uint32_t> stand_ins(coarser.nodes.size());
  for (const uint32_t index : parents_first(coarser.nodes)) {
    Node node = coarser.nodes[index];
    if (partners[index]) {
      stand_ins[index] = *partners[index];
      if (!node.mesh) continue;
      node.parent = partners[index];
      node.rest = {};
    } else if (node.parent) {
      node.parent = stand_ins[*node.parent];
    }
    node.level = level;
    if (node.mesh) *node.mesh += first_mesh;
    if (node.skin) *node.skin += first_skin;
    const uint32_t added = append(source.nodes, std::move(node));
    if (partners[index]) {
      follow_morphs(source, *partners[index], added);
    } else {
      stand_ins[index] = added;
    }
  }
  append_warnings(source, coarser);
  validate_structure(source);
  return source;
}

}  // namespace

Result<void> add_level(Source& into, const Source& coarser) {
  if (Result<void> valid = guarded(into.name, [&] { validate(into); }); !valid) return valid;
  return guarded(coarser.name, [&] {
    validate(coarser);
    into = with_level(into, coarser);
  });
}

}  // namespace throng
