// The nodes of the default scene, their skins and their clips.
#include "base/vectors.hpp"
#include "formats/gltf/accessor.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/gltf/meshes.hpp"
#include "formats/gltf/uri.hpp"
#include "source/evaluate.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats::gltf {
namespace {

Transform rest_of(const Field& node) {
  const Mat4 matrix = node["matrix"].numbers(identity_matrix);
  if (matrix != identity_matrix) return to_transform(to_glm(matrix));
  return {std::bit_cast<Vec3>(node["translation"].numbers<3>({0, 0, 0})),
          std::bit_cast<Quat>(node["rotation"].numbers<4>({0, 0, 0, 1})),
          std::bit_cast<Vec3>(node["scale"].numbers<3>({1, 1, 1}))};
}

std::vector<Node> read_nodes(const Document& document) {
  const Field list = document["nodes"];
  check_limit("nodes", list.size(), limits::nodes);
  std::vector<Node> nodes(list.size());
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    const Field field = list.at(i);
    nodes[i].name = field["name"].text("");
    nodes[i].rest = rest_of(field);
    if (field["mesh"]) nodes[i].mesh = field["mesh"].index_in(document["meshes"]);
    if (field["skin"]) nodes[i].skin = field["skin"].index_in(document["skins"]);
    for (const Field& child : field["children"].items()) {
      std::optional<uint32_t>& parent = nodes[child.index_in(list)].parent;
      if (parent && *parent != i) child.reject("node {} is a child of node {} already", child.whole(), *parent);
      parent = i;
    }
  }
  return nodes;
}

/// Nodes outside the scene stay, since they may be joints, but show nothing. A file with no scene shows them all.
void hide_other_scenes(const Document& document, std::vector<Node>& nodes) {
  const Field scene = document["scene"] ? document["scene"].entry_of(document["scenes"]) : document["scenes"].at(0);
  if (!scene) return;
  std::vector<bool> shown(nodes.size());
  for (const Field& root : scene["nodes"].items()) shown[root.index_in(document["nodes"])] = true;
  for (const uint32_t index : parents_first(nodes)) {
    Node& node = nodes[index];
    if (node.parent && shown[*node.parent]) shown[index] = true;
    if (!shown[index]) node.mesh = node.skin = std::nullopt;
  }
}

void read_morph_weights(const Document& document, Source& source) {
  for (size_t i = 0; i < source.nodes.size(); ++i) {
    Node& node = source.nodes[i];
    if (!node.mesh) continue;
    const size_t targets = morph_target_count(source.meshes[*node.mesh]);
    const Field own = document["nodes"].at(i)["weights"];
    const Field weights = own ? own : document["meshes"].at(*node.mesh)["weights"];
    document.import().reserve(targets, sizeof(float));
    for (size_t target = 0; target < std::min(targets, weights.size()); ++target) {
      node.morph_weights.push_back(weights.at(target).number());
    }
  }
}

void read_lenses(const Document& document) {
  Import& import = document.import();
  for (uint32_t i = 0; i < import.source.nodes.size(); ++i) {
    const Field reference = document["nodes"].at(i)["camera"];
    if (!reference) continue;
    const Field camera = reference.entry_of(document["cameras"]);
    const Field lens = camera["perspective"];
    if (!lens) {
      import.warn(camera.place() + " is not a perspective camera, and is left out");
      continue;
    }
    const float fov_y = lens["yfov"].number();
    if (!(fov_y > 0 && fov_y < glm::pi<float>())) lens["yfov"].reject("it should lie between 0 and pi, not {}", fov_y);
    if (!(lens["znear"].number() > 0)) lens["znear"].reject("it should be above zero");
    std::string& name = import.source.nodes[i].name;
    if (name.empty()) name = camera["name"].text(camera.place());
    import.reserve(name.size(), 2);
    import.set->lenses.push_back({i, fov_y, lens["znear"].number()});
  }
}

Skin read_skin(Document& document, const Field& field) {
  Skin skin;
  for (const Field& joint : field["joints"].items()) skin.joints.push_back(joint.index_in(document["nodes"]));
  if (const Field reference = field["inverseBindMatrices"]) {
    const Accessor matrices(document, reference, {"MAT4"});
    if (matrices.count() < skin.joints.size()) {
      reference.reject("it has {} matrices for {} joints", matrices.count(), skin.joints.size());
    }
    for (size_t i = 0; i < skin.joints.size(); ++i) skin.inverse_binds.push_back(matrices.read_as<Mat4>(i));
  }
  return skin;
}

Interpolation interpolation_of(const Field& field) {
  const std::string_view name = field.text("LINEAR");
  if (name == "STEP") return Interpolation::step;
  if (name == "LINEAR") return Interpolation::linear;
  if (name == "CUBICSPLINE") return Interpolation::cubic;
  field.reject("\"{}\" is not STEP, LINEAR or CUBICSPLINE", name);
}

std::optional<std::pair<Property, std::string_view>> property_and_type(std::string_view path) {
  if (path == "translation") return {{Property::position, "VEC3"}};
  if (path == "rotation") return {{Property::rotation, "VEC4"}};
  if (path == "scale") return {{Property::scale, "VEC3"}};
  if (path == "weights") return {{Property::morph_weights, "SCALAR"}};
  return std::nullopt;
}

Clip read_clip(Document& document, const Field& field) {
  Import& import = document.import();
  Clip clip{.name = std::string(field["name"].text(""))};
  for (const Field& entry : field["channels"].items()) {
    const Field sampler = entry["sampler"].entry_of(field["samplers"]);
    const Accessor times(document, sampler["input"], {"SCALAR"});
    if (!times.field()["bufferView"] && times.count() > times.field()["sparse"]["count"].whole(0) + 1) {
      times.field().reject("it has no data for its {} key times", times.count());
    }
    Channel channel{.interpolation = interpolation_of(sampler["interpolation"]), .times = times.read_all(import)};
    if (!channel.times.empty()) clip.duration = std::max(clip.duration, channel.times.back());

    const Field target = entry["target"];
    const auto property = property_and_type(target["path"].text());
    if (!target["node"] || !property) {
      import.warn(field.place() + " animates something other than a node's place or morphs, which is left out");
      continue;
    }
    channel.node = target["node"].index_in(document["nodes"]);
    channel.property = property->first;
    const std::optional<uint32_t>& mesh = import.source.nodes[channel.node].mesh;
    const size_t targets = mesh ? morph_target_count(import.source.meshes[*mesh]) : 0;
    const size_t per_key = (channel.property == Property::morph_weights ? targets : 1) *
                           (channel.interpolation == Interpolation::cubic ? 3 : 1);
    if (per_key == 0) continue;  // Morphs of a mesh that is not drawn.

    const Accessor values(document, sampler["output"], {property->second});
    if (values.count() != times.count() * per_key) {
      sampler.reject("it has {} values, but its {} keys need {}", values.count(), times.count(),
                     times.count() * per_key);
    }
    channel.values = values.read_all(import);
    clip.channels.push_back(std::move(channel));
  }
  return clip;
}

}  // namespace

void read(Import& import, Bytes file) {
  Document document(import, file);
  check_limit("clips", document["animations"].size(), limits::clips);
  for (const Field& image : document["images"].items()) note_uri(import, image["uri"].text(""));
  Source& source = import.source;
  source.nodes = read_nodes(document);
  hide_other_scenes(document, source.nodes);
  read_meshes(document);
  read_morph_weights(document, source);
  if (import.set) read_lenses(document);
  for (const Field& skin : document["skins"].items()) source.skins.push_back(read_skin(document, skin));
  for (const Field& clip : document["animations"].items()) source.clips.push_back(read_clip(document, clip));
}

}  // namespace throng::formats::gltf
