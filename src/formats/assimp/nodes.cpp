#include "formats/assimp/convert.hpp"
#include "source/track.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats::assimp {
namespace {

/// A node of the scene that is still to be visited, with what the helpers above it have gathered.
struct Visit {
  const aiNode* node;
  std::optional<uint32_t> parent;
  Rig::Entry entry;
  Transform geometric;
};

uint32_t add_node(Source& source, Node node) {
  check_limit("nodes or more", source.nodes.size() + 1, limits::nodes);
  source.nodes.push_back(std::move(node));
  return static_cast<uint32_t>(source.nodes.size() - 1);
}

uint32_t add_entry(Import& import, Rig& rig, Visit visit, const Transform& own) {
  const std::string name = visit.node->mName.C_Str();
  Transform rest;
  for (const Transform& part : visit.entry.parts) rest = compose(rest, part);
  const uint32_t index = add_node(import.source, {name, visit.parent, compose(rest, own)});
  visit.entry.node = visit.node;
  visit.entry.mesh_holder = index;
  if (visit.node->mNumMeshes > 0 && visit.geometric != Transform{}) {
    visit.entry.mesh_holder = add_node(import.source, {name + " geometry", index, visit.geometric});
  }
  rig.entries[index] = visit.entry;
  if (visit.node->mNumMeshes > 0) rig.mesh_holders_by_name.emplace(name, visit.entry.mesh_holder);

  // assimp ties bones and takes to nodes by name alone. A joint is likelier meant than a mesh of the same name.
  const auto [known, is_new] = rig.by_name.emplace(name, index);
  if (!is_new && rig.entries[known->second].node->mNumMeshes > 0 && visit.node->mNumMeshes == 0) known->second = index;
  return index;
}

}  // namespace

std::pair<std::string_view, std::string_view> split_helper_name(const aiString& name) {
  constexpr std::string_view mark = "_$AssimpFbx$_";
  const std::string_view text = name.C_Str();
  const size_t at = text.rfind(mark);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + mark.size())};
}

Rig convert_nodes(Import& import, const aiScene& scene, float metres_per_unit) {
  Rig rig{metres_per_unit};
  std::vector<Visit> pending{{scene.mRootNode}};
  while (!pending.empty()) {
    Visit visit = pending.back();
    pending.pop_back();
    const aiNode& node = *visit.node;
    // Some versions of assimp put the file's axes and unit on the root, and some do not.
    const Transform own =
        &node == scene.mRootNode ? Transform{} : to_transform(to_glm(node.mTransformation, metres_per_unit));
    const std::string_view part = split_helper_name(node.mName).second;
    if (pivot_part(part) < pivot_parts.size()) {
      visit.entry.parts[pivot_part(part)] = own;
    } else if (part.starts_with("Geometric")) {
      // These move the mesh alone, so the inverses that assimp puts above the children are not needed.
      if (!part.ends_with("Inverse")) visit.geometric = compose(visit.geometric, own);
    } else {
      visit = {.parent = add_entry(import, rig, visit, own)};
    }
    for (uint32_t child = node.mNumChildren; child-- > 0;) {
      visit.node = node.mChildren[child];
      pending.push_back(visit);
    }
  }
  return rig;
}

}  // namespace throng::formats::assimp
