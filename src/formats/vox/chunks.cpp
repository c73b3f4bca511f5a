#include <algorithm>
#include <charconv>

#include "base/failure.hpp"
#include "base/srgb.hpp"
#include "formats/vox/vox.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats::vox {
namespace {

using Dictionary = std::map<std::string_view, std::string_view>;

class Cursor {
 public:
  explicit Cursor(Bytes bytes) : rest_(bytes) {}

  [[nodiscard]] size_t left() const { return rest_.size(); }

  Bytes take(uint64_t count) {
    if (count > left())
      fail(ErrorCode::bad_file, "it is cut off: {} more bytes are needed, and {} are left", count, left());
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  uint32_t count() {
    const Bytes b = take(4);
    return b[0] | b[1] << 8 | b[2] << 16 | uint32_t{b[3]} << 24;
  }

  int32_t integer() { return static_cast<int32_t>(count()); }

  Dictionary dictionary() {
    Dictionary entries;
    for (uint32_t left = count(); left > 0; --left) {
      const std::string_view key = as_text(take(count()));
      entries[key] = as_text(take(count()));
    }
    return entries;
  }

 private:
  Bytes rest_;
};

template <typename T, size_t N = 1>
std::array<T, N> numbers(const Dictionary& entries, std::string_view key, std::array<T, N> values = {}) {
  const auto found = entries.find(key);
  if (found == entries.end()) return values;
  std::string_view text = found->second;
  for (T& value : values) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (status != std::errc() || !std::isfinite(value)) fail(ErrorCode::bad_file, "its {} needs {} number(s)", key, N);
    text.remove_prefix(end - text.data());
  }
  return values;
}

/// Two bits each say where the first two rows have their 1, and three more give the rows' signs.
mat3 rotation_from(int bits) {
  const std::array columns{bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)};
  if (columns[0] == 3 || columns[1] == 3 || columns[0] == columns[1])
    fail(ErrorCode::bad_file, "{} is not a rotation", bits);
  mat3 rotation(0);
  for (int row = 0; row < 3; ++row) rotation[columns[row]][row] = (bits >> (4 + row) & 1) != 0 ? -1 : 1;
  return rotation;
}

Colour colour_from(ivec3 srgb) {
  const vec3 c = vec3(srgb) / 255.0F;
  return {from_srgb(c.r), from_srgb(c.g), from_srgb(c.b)};
}

/// For files with no palette: a cube of six steps a side without its black, then ramps of red, green, blue and grey.
std::vector<VoxelRole> default_roles() {
  std::vector<ivec3> colours;
  colours.reserve(limits::roles);
  for (int i = 0; i < 215; ++i) colours.push_back(0xFF - 0x33 * ivec3(i / 36, i / 6 % 6, i % 6));
  for (const ivec3 hue : {ivec3(1, 0, 0), {0, 1, 0}, {0, 0, 1}, {1, 1, 1}}) {
    for (const int step : {14, 13, 11, 10, 8, 7, 5, 4, 2, 1}) colours.push_back(hue * (0x11 * step));
  }
  std::vector<VoxelRole> roles;
  roles.reserve(colours.size());
  for (const ivec3 colour : colours) roles.push_back({fmt::format("colour_{}", roles.size() + 1), colour_from(colour)});
  return roles;
}

class Parser {
 public:
  explicit Parser(Import& import) : import_(import) {}

  void read_chunk(std::string_view id, Cursor content) {
    if (id == "SIZE") return read_size(content);
    if (id == "XYZI") return read_voxels(content);
    if (id == "RGBA") return read_palette(content);
    if (id == "IMAP") return read_palette_order(content);
    if (id == "MATL") return read_material(content);
    if (id == "MATT")
      return import_.warn("its materials are of the kind from before MagicaVoxel 0.99, and are left out");
    if (id == "nTRN") return read_node(content, SceneNode::Kind::transform);
    if (id == "nGRP") return read_node(content, SceneNode::Kind::group);
    if (id == "nSHP") return read_node(content, SceneNode::Kind::shape);
    if (id == "LAYR") {
      const int32_t layer = content.integer();
      if (numbers<int>(content.dictionary(), "_hidden")[0] != 0) document_.hidden_layers.insert(layer);
    } else if (id == "META") {
      const auto [first, last] = numbers<int32_t, 2>(content.dictionary(), "_anim_range");
      if (first < last) document_.frames = {first, last};
    }
  }

  Document finish() && {
    if (document_.models.empty()) fail(ErrorCode::bad_file, "it holds no model");
    for (VoxelModel& model : document_.models) {
      const std::array<bool, 256> used = values_in(model.voxels);
      if (std::ranges::any_of(see_through_, [&](int32_t value) { return used[value]; })) {
        import_.warn("its glass and clouds are drawn opaque");
      }
      model.roles = roles_;
    }
    return std::move(document_);
  }

 private:
  void read_size(Cursor& content) {
    const ivec3 size{content.integer(), content.integer(), content.integer()};
    if (glm::clamp(size, 0, limits::voxel_reach) != size) {
      fail(ErrorCode::bad_file, "a model cannot be {} x {} x {}", size.x, size.y, size.z);
    }
    size_ = size;
  }

  void read_voxels(Cursor& content) {
    if (!size_) fail(ErrorCode::bad_file, "no SIZE comes before it");
    const ivec3 size = *size_;
    size_.reset();
    const Bytes voxels = content.take(4 * uint64_t{content.count()});
    import_.reserve(limits::roles, sizeof(VoxelRole));
    check_limit("models", document_.models.size() + 1, most_parts);
    std::map<Int3, Brick> bricks;
    for (size_t i = 0; i < voxels.size(); i += 4) {
      const ivec3 p(voxels[i], voxels[i + 1], voxels[i + 2]);
      if (glm::any(glm::greaterThanEqual(p, size))) {
        fail(ErrorCode::bad_file, "the voxel at {}, {}, {} lies outside its model of {} x {} x {}", p.x, p.y, p.z,
             size.x, size.y, size.z);
      }
      const ivec3 place = y_up(p) + ivec3(0, 0, size.y - 1);
      bricks[to_public(corner_of(place, brick_side))][index_in(ivec3(brick_side), place % brick_side)] = voxels[i + 3];
    }
    import_.reserve(bricks.size(), sizeof(Brick));

    // MagicaVoxel turns a model about the lattice point at half its size, rounded down.
    const ivec3 pivot = y_up(size / 2) + ivec3(0, 0, size.y);
    VoxelModel model{.name = fmt::format("{}, model {}", import_.source.name, document_.models.size()),
                     .anchor = to_public(vec3(pivot.x, 0, pivot.z))};
    for (const auto& [corner, brick] : bricks) GridStorage::store(model.voxels, to_glm(corner), brick);
    document_.models.push_back(std::move(model));
    document_.pivot_heights.push_back(pivot.y);
  }

  void read_palette(Cursor& content) {
    for (VoxelRole& role : roles_) {
      const Bytes rgba = content.take(4);
      role.colour = colour_from({rgba[0], rgba[1], rgba[2]});
    }
  }

  /// Dragging colours about in the editor changes only the numbers that it shows, which are what an artist knows.
  void read_palette_order(Cursor& content) {
    const Bytes values = content.take(256);
    for (size_t shown = 0; shown < values.size(); ++shown) {
      if (values[shown] != 0) roles_[values[shown] - 1].name = fmt::format("colour_{}", shown + 1);
    }
  }

  void read_material(Cursor& content) {
    const int32_t value = content.integer();
    Dictionary entries = content.dictionary();
    if (value < 1 || value > 255) return;
    const auto fraction = [&](std::string_view key, float fallback) {
      return std::clamp(numbers<float, 1>(entries, key, {fallback})[0], 0.0F, 1.0F);
    };
    // The settings of the other types stay in the file, and mean nothing. Older files have one `_weight` for all.
    const std::string_view type = entries["_type"];
    const float weight = type == "_blend" ? 0 : fraction("_weight", 0);
    VoxelRole& role = roles_[value - 1];
    if (type == "_metal" || type == "_glass" || type == "_blend") role.roughness = fraction("_rough", 0.1F);
    if (type == "_metal" || type == "_blend") role.metallic = fraction("_metal", weight);
    if (type == "_emit")
      role.glow = fraction("_emit", weight) * std::exp2(std::clamp(numbers<float>(entries, "_flux")[0], 0.0F, 4.0F));
    if (type == "_glass" || type == "_media") see_through_.insert(value);
  }

  void read_node(Cursor& content, SceneNode::Kind kind) {
    const int32_t id = content.integer();
    Dictionary attributes = content.dictionary();
    SceneNode node{kind, std::string(attributes["_name"]), numbers<int>(attributes, "_hidden")[0] != 0,
                   numbers<int>(attributes, "_loop")[0] != 0};
    if (kind == SceneNode::Kind::transform) {
      node.children = {content.integer()};
      content.take(4);
      node.layer = content.integer();
    }
    for (uint32_t left = content.count(); left > 0; --left) {
      if (kind == SceneNode::Kind::group) {
        node.children.push_back(content.integer());
        continue;
      }
      const int32_t model = kind == SceneNode::Kind::shape ? content.integer() : -1;
      const Dictionary key = content.dictionary();
      const auto [x, y, z] = numbers<int32_t, 3>(key, "_t");
      constexpr int no_rotation = 4;
      node.keys[numbers<int32_t>(key, "_f")[0]] = {
          rotation_from(numbers<int, 1>(key, "_r", {no_rotation})[0]), {x, y, z}, model};
    }
    if (!document_.nodes.try_emplace(id, std::move(node)).second) fail(ErrorCode::bad_file, "node {} comes twice", id);
  }

  Import& import_;
  Document document_;
  std::vector<VoxelRole> roles_ = default_roles();
  std::set<int32_t> see_through_;
  std::optional<ivec3> size_;
};

}  // namespace

Document parse(Import& import, Bytes bytes) {
  if (!as_text(bytes).starts_with("VOX ")) {
    fail(ErrorCode::bad_file, "this is not a MagicaVoxel file, or it is cut off before its signature ends");
  }
  Cursor file(bytes);
  file.take(8);
  if (as_text(file.take(4)) != "MAIN") fail(ErrorCode::bad_file, "it does not start with a MAIN chunk");
  const uint32_t own_bytes = file.count();
  const uint32_t child_bytes = file.count();
  file.take(own_bytes);
  Cursor chunks(file.take(child_bytes));

  Parser parser(import);
  while (chunks.left() > 0) {
    guarded(fmt::format("the chunk at byte {}", bytes.size() - file.left() - chunks.left()), [&] {
      const std::string_view id = as_text(chunks.take(4));
      const uint32_t content = chunks.count();
      const uint32_t children = chunks.count();
      parser.read_chunk(id, Cursor(chunks.take(content)));
      chunks.take(children);
    }).value();
  }
  return std::move(parser).finish();
}

}  // namespace throng::formats::vox
