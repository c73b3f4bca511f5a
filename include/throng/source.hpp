// What a bake starts from: editable meshes, a rig, clips and materials, shaped as in glTF.
// Importers make a `Source`; so can your own code.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "throng/image.hpp"
#include "throng/math.hpp"

namespace throng {

enum class Wrap { repeat, clamp, mirror };

struct Texture {
  uint32_t image = 0;   ///< Index into `Source::images`.
  uint32_t uv_set = 0;  ///< 0 or 1.
  /// With entries a to f: u' = a u + b v + c, and v' = d u + e v + f. (0, 0) is the image's top left.
  std::array<float, 6> transform{1, 0, 0, 0, 1, 0};
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  bool nearest = false;  ///< Magnify without smoothing, as pixel art wants.
};

/// glTF's metallic-roughness material.
struct Material {
  std::string name;
  Colour base_colour;
  float metallic = 0;
  float roughness = 1;
  Colour emissive{0, 0, 0};
  float normal_scale = 1;
  float occlusion_strength = 1;
  std::optional<float> alpha_cutoff;  ///< Where alpha is below this, nothing is drawn. Unset: opaque.
  bool double_sided = false;
  bool unlit = false;

  std::optional<Texture> base_colour_map;         ///< sRGB.
  std::optional<Texture> emissive_map;            ///< sRGB.
  std::optional<Texture> normal_map;              ///< Tangent space, green up.
  std::optional<Texture> metallic_roughness_map;  ///< Roughness in green, metalness in blue.
  std::optional<Texture> occlusion_map;           ///< In red.

  std::string role;                       ///< The slot by which a palette recolours this material. Empty: none.
  std::optional<Texture> role_mask;       ///< Its red, green and blue mark the parts that have `mask_roles` instead.
  std::array<std::string, 3> mask_roles;  ///< An empty name leaves that channel unused.

  /// Alpha is the share of what lies behind that it covers, as for hair or a veil. It overrides `alpha_cutoff`.
  bool see_through = false;
};

enum class MapKind { base_colour, emissive, normal, metallic_roughness, occlusion, role_mask };

/// Another image for a map that the material has. It lies on the mesh as the map's own does, and may be of any size.
struct ImageSwap {
  uint32_t material = 0;  ///< Index into `Source::materials`.
  uint32_t image = 0;     ///< Index into `Source::images`.
  MapKind map = MapKind::base_colour;
  bool operator==(const ImageSwap&) const = default;
};

/// Other factors for a material.
struct FactorSwap {
  uint32_t material = 0;  ///< Index into `Source::materials`.
  Colour base_colour;
  float metallic = 0;
  float roughness = 1;
  Colour emissive{0, 0, 0};
};

/// A set of textures and colours that a member can wear instead of the model's own, which are the variant "default".
struct TextureVariant {
  std::string name;
  std::vector<ImageSwap> swaps;  ///< Of several for one map, the last counts.
  std::vector<FactorSwap> factors;
};

/// Offsets from a primitive's own vertices. Either list may be empty.
struct MorphTarget {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
};

/// Where a normal map's red points. Its green points along the normal crossed with this, times `handedness`.
struct Tangent {
  Vec3 direction;
  float handedness = 1;
};

/// Triangles of one material. Each vertex list but `positions` is empty or has an entry for every vertex.
struct Primitive {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;  ///< Empty: flat shaded.
  std::array<std::vector<Vec2>, 2> uvs;
  std::vector<Colour> colours;
  std::vector<uint32_t> indices;  ///< Three a triangle, counter-clockwise from the front. Empty: in vertex order.

  uint32_t influences = 0;       ///< Entries for each vertex in `joints` and `weights`.
  std::vector<uint32_t> joints;  ///< Indices into the `Skin::joints` of the node that shows the mesh.
  std::vector<float> weights;    ///< Divided by their sum. If that is zero, the vertex follows its first joint.

  std::vector<MorphTarget> morphs;
  std::optional<uint32_t> material;  ///< Unset: matt white.

  std::vector<Tangent> tangents;  ///< Empty: they follow the normal map's coordinates.
  /// How far each vertex is skinned by dual quaternions instead of linearly, from 0 to 1. Empty: not at all.
  std::vector<float> dual_quaternion;
};

struct Mesh {
  std::string name;
  std::vector<Primitive> primitives;
};

struct Skin {
  std::vector<uint32_t> joints;     ///< Indices into `Source::nodes`.
  std::vector<Mat4> inverse_binds;  ///< One for each joint, or empty for identities.
};

/// Every node with a mesh is drawn. Nodes may be listed in any order.
struct Node {
  std::string name;
  std::optional<uint32_t> parent;
  Transform rest;  ///< Relative to the parent.
  std::optional<uint32_t> mesh;
  std::optional<uint32_t> skin;      ///< With a skin, the joints alone place the mesh, and this node does not.
  std::vector<float> morph_weights;  ///< At rest. Missing entries are zero.
  /// 0 for the figure itself. Meshes of 1, 2 and so on make up an artist's ever coarser versions of it.
  uint32_t level = 0;
};

enum class Property { position, rotation, scale, morph_weights };
enum class Interpolation { step, linear, cubic };

/// The keys of one property of one node. It holds its first key before it starts, and its last after it ends.
struct Channel {
  uint32_t node = 0;
  Property property = Property::position;
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times;  ///< Seconds, never decreasing.
  /// For each key: 3 numbers, 4 (x, y, z, w), or one for each morph target.
  /// A cubic key has three such groups: the tangent in, the value, and the tangent out.
  std::vector<float> values;
};

/// A named moment of a clip, such as a footfall.
struct ClipEvent {
  std::string name;
  float time = 0;  ///< Seconds into the clip.
  bool operator==(const ClipEvent&) const = default;
};

/// Runs from 0 to `duration`. Whatever it has no channel for stays at rest.
struct Clip {
  std::string name;
  float duration = 0;  ///< Seconds. Zero makes a still pose.
  std::vector<Channel> channels;
  std::vector<ClipEvent> events;
  Vec3 stride;      ///< How far one cycle carries the figure, where the channels play it on the spot.
  float share = 1;  ///< How common the clip is in a default mix, relative to the others.
  /// How far one cycle turns the figure to its left, about +Y. The stride turns with it, and so runs along an arc.
  float turn_degrees = 0;
};

/// A place on the rig that carries equipment.
struct Socket {
  std::string name;
  std::string node;  ///< The name of the node that it follows.
};

/// A part of the body, for gestures and gazes: one joint, and all below it.
struct Mask {
  std::string name;
  std::string node;  ///< The joint's name or index.
};

/// Which node is one of a humanoid's bones.
struct HumanBone {
  std::string bone;  ///< Such as "hips" or "left_upper_arm". docs/people.md lists them.
  std::string node;  ///< Its name or index. Empty: the rig has no such bone.
  bool operator==(const HumanBone&) const = default;
};

struct Source {
  std::string name;  ///< Leads every message about it. Importers put the file's name here.
  std::vector<Node> nodes;
  std::vector<Mesh> meshes;
  std::vector<Skin> skins;
  std::vector<Clip> clips;
  std::vector<Material> materials;
  std::vector<Image> images;
  std::vector<Socket> sockets;
  std::vector<TextureVariant> variants;  ///< In the figure they follow "default", so the first has the index 1.
  std::vector<std::string> warnings;     ///< What an importer left out or replaced.
  /// In each view, members turn about their origin to point +Z at the eye, upright, whatever their own rotation. They
  /// are scaled evenly, by the least of their three scales.
  bool faces_camera = false;
  /// The model that it was read from. Empty: it was made in code, and is taken to be in metres.
  std::filesystem::path file;
  /// A humanoid also gets "upper", "head", "left_arm" and "right_arm", as far as there is room.
  std::vector<Mask> masks;
  std::vector<HumanBone> humanoid;  ///< These are taken as given, and the other bones are found.
};

}  // namespace throng
