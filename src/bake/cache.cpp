#include "bake/cache.hpp"

#include <xxhash.h>

#include <memory>

#include "base/failure.hpp"
#include "figure/figure_file.hpp"

namespace throng {
namespace {

template <typename T, typename... Types>
concept OneOf = (std::is_same_v<T, Types> || ...);

/// Numbers with no padding between them.
template <typename T>
concept Plain =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || OneOf<T, Vec2, Vec3, Colour, Transform, Mat4, Tangent, FactorSwap>;

/// Structs are taken apart by structured bindings, so that a field which is added there and not here fails to compile.
class Hasher {
 public:
  Hasher() {
    if (!state_) throw std::bad_alloc();
    XXH3_128bits_reset(state_.get());
  }

  template <typename... T>
  void operator()(const T&... values) {
    (add(values), ...);
  }

  [[nodiscard]] std::string digest() const {
    const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
  }

 private:
  template <typename T>
  void add(const T& value) {
    if constexpr (Plain<T>) {
      XXH3_128bits_update(state_.get(), &value, sizeof value);
    } else if constexpr (Plain<typename T::value_type>) {
      add(value.size());
      XXH3_128bits_update(state_.get(), value.data(), value.size() * sizeof(typename T::value_type));
    } else {
      add(value.size());
      for (const auto& item : value) add(item);
    }
  }

  template <typename T>
  void add(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }

  // clang-format off
  void add(const Image& v) { const auto& [a, b, c] = v; (*this)(a, b, c); }
  void add(const Texture& v) { const auto& [a, b, c, d, e, f] = v; (*this)(a, b, c, d, e, f); }
  void add(const MorphTarget& v) { const auto& [a, b] = v; (*this)(a, b); }
  void add(const Mesh& v) { const auto& [a, b] = v; (*this)(a, b); }
  void add(const Skin& v) { const auto& [a, b] = v; (*this)(a, b); }
  void add(const Node& v) { const auto& [a, b, c, d, e, f, g] = v; (*this)(a, b, c, d, e, f, g); }
  void add(const Channel& v) { const auto& [a, b, c, d, e] = v; (*this)(a, b, c, d, e); }
  void add(const ClipEvent& v) { const auto& [a, b] = v; (*this)(a, b); }
  void add(const Clip& v) { const auto& [a, b, c, d, e, f, g] = v; (*this)(a, b, c, d, e, f, g); }
  void add(const Socket& v) { const auto& [a, b] = v; (*this)(a, b); }
  void add(const Mask& v) { const auto& [a, b] = v; (*this)(a, b); }
  void add(const ImageSwap& v) { const auto& [a, b, c] = v; (*this)(a, b, c); }
  void add(const TextureVariant& v) { const auto& [a, b, c] = v; (*this)(a, b, c); }
  // clang-format on

  void add(const Primitive& v) {
    const auto& [a, b, c, d, e, f, g, h, i, j, k, l] = v;
    (*this)(a, b, c, d, e, f, g, h, i, j, k, l);
  }

  void add(const Material& v) {
    const auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s] = v;
    (*this)(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s);
  }

  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(), XXH3_freeState};
};

}  // namespace

std::string cache_key(const Source& source, const BakeOptions& options, std::string_view baker) {
  const auto& [name, nodes, meshes, skins, clips, materials, images, sockets, variants, warnings, faces_camera, file,
               masks, humanoid] = source;
  // The options that are left out have done their work on the source, or do not change the figure.
  const auto& [method, kept, drop, in_place, rotation, height, tolerance, fps, interpolate, cache, progress,
               max_texture_px, compress_textures, simplify] = options;
  Hasher hash;
  hash(baker, method, tolerance, fps, interpolate, nodes, meshes, skins, clips, materials, images, sockets, variants);
  hash(masks, faces_camera, max_texture_px, compress_textures, simplify);
  return hash.digest();
}

std::string cache_key(const Source& skeleton, const std::vector<std::string>& contents, const BakeOptions& options) {
  Hasher hash;
  hash(cache_key(skeleton, options), contents);
  hash(options.clips, options.drop, options.in_place, options.rotation_degrees, options.height);
  return hash.digest();
}

std::optional<FigureData> BakeCache::find(const std::string& key) const {
  const std::optional<std::vector<uint8_t>> file = folder_.read(name_of(key));
  if (!file) return std::nullopt;
  Result<FigureData> figure = guarded([&] { return decode_figure(*file); });
  return figure ? std::optional(std::move(figure).value()) : std::nullopt;
}

void BakeCache::store(const std::string& key, const FigureData& figure) const {
  static_cast<void>(guarded([&] { folder_.write(name_of(key), encode_figure(figure)); }));
}

}  // namespace throng
