#include "bake/cache.hpp"

#include <xxhash.h>

#include <algorithm>
#include <memory>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "figure/figure_file.hpp"

namespace throng {
namespace {

namespace fs = std::filesystem;

constexpr size_t key_digits = 32;

template <typename T, typename... Types>
concept OneOf = (std::is_same_v<T, Types> || ...);

/// Numbers with no padding between them.
template <typename T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T> || OneOf<T, Vec2, Vec3, Colour, Transform, Mat4>;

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
  void add(const Clip& v) { const auto& [a, b, c, d, e, f] = v; (*this)(a, b, c, d, e, f); }
  void add(const Socket& v) { const auto& [a, b] = v; (*this)(a, b); }
  void add(const ImageSwap& v) { const auto& [a, b, c] = v; (*this)(a, b, c); }
  void add(const TextureVariant& v) { const auto& [a, b] = v; (*this)(a, b); }
  // clang-format on

  void add(const Primitive& v) {
    const auto& [a, b, c, d, e, f, g, h, i, j] = v;
    (*this)(a, b, c, d, e, f, g, h, i, j);
  }

  void add(const Material& v) {
    const auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r] = v;
    (*this)(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r);
  }

  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(), XXH3_freeState};
};

/// The folder may hold other files, which are not ours to remove.
bool is_entry(const fs::path& path) {
  const std::string stem = path.stem().string();
  return path.extension() == ".throng" && stem.size() == key_digits &&
         stem.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace

std::string cache_key(const Source& source, const BakeOptions& options, std::string_view baker) {
  const auto& [name, nodes, meshes, skins, clips, materials, images, sockets, variants, warnings, faces_camera] =
      source;
  // The options that are left out have done their work on the source, or do not change the figure.
  const auto& [method, kept, drop, in_place, rotation, height, tolerance, fps, interpolate, cache, progress] = options;
  Hasher hash;
  hash(baker, method, tolerance, fps, interpolate, nodes, meshes, skins, clips, materials, images, sockets, variants);
  hash(faces_camera);
  return hash.digest();
}

std::string cache_key(const Source& skeleton, const std::vector<std::string>& contents, const BakeOptions& options) {
  Hasher hash;
  hash(cache_key(skeleton, options), contents);
  hash(options.clips, options.drop, options.in_place, options.rotation_degrees, options.height);
  return hash.digest();
}

std::optional<FigureData> BakeCache::find(const std::string& key) const {
  Result<FigureData> figure = guarded([&] { return decode_figure(read_file(path_of(key), max_bytes_)); });
  if (!figure) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), ignored);
  return std::move(figure).value();
}

void BakeCache::store(const std::string& key, const FigureData& figure) const {
  static_cast<void>(guarded([&] {
    const std::vector<uint8_t> bytes = encode_figure(figure);
    if (bytes.size() > max_bytes_) return;
    fs::create_directories(folder_);
    shrink_to(max_bytes_ - bytes.size());
    write_file_atomically(path_of(key), bytes);
  }));
}

void BakeCache::shrink_to(uint64_t bytes) const {
  // Another process may remove an entry at any moment.
  std::error_code gone;
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (is_entry(entry)) entries.emplace_back(entry.last_write_time(gone), entry);
  }
  std::ranges::sort(entries, std::greater());
  uint64_t total = 0;
  for (const auto& [time, path] : entries) {
    const uint64_t size = fs::file_size(path, gone);
    if (!gone && (total += size) > bytes) fs::remove(path, gone);
  }
}

}  // namespace throng
