#include "layer/arrangement.hpp"

#include <bit>
#include <cstring>

#include "base/platform_pages.hpp"
#include "layer/library.hpp"
#include "throng/limits.hpp"

namespace throng::layer {
namespace {

/// Entries hold these records as they lie in memory. Raise the version when they, or the way of splitting, change.
constexpr uint64_t cache_version = 1;
static_assert(sizeof(Packed) == 32 && sizeof(Chunk) == 64);

void check_placement(const Placement& placement, size_t models, size_t palettes) {
  if (placement.model >= models) fail(ErrorCode::not_found, "no model {}: the set lists {}", placement.model, models);
  if (placement.palette && *placement.palette >= palettes)
    fail(ErrorCode::not_found, "no palette {}: the set lists {}", *placement.palette, palettes);
  check_scale(placement.scale);
  for (const double along : {placement.position.x, placement.position.y, placement.position.z}) {
    if (!(std::abs(along) <= limits::placement_distance))
      fail(ErrorCode::invalid_argument, "its position must be within {:g}, not {}", limits::placement_distance, along);
  }
  if (!std::isfinite(placement.yaw) || !std::isfinite(placement.phase))
    fail(ErrorCode::invalid_argument, "its yaw or its phase is not finite");
}

/// Small, so that sorting moves little memory.
struct Spot {
  std::array<float, 2> along{};  ///< x and z, from the model's first placement.
  uint32_t index = 0;
};

/// The middle of their box, and which of its sides is longer.
std::pair<std::array<float, 2>, size_t> measure(std::span<const Spot> spots) {
  std::array low = spots[0].along;
  std::array high = low;
  for (const Spot& spot : spots) {
    low = {std::min(low[0], spot.along[0]), std::min(low[1], spot.along[1])};
    high = {std::max(high[0], spot.along[0]), std::max(high[1], spot.along[1])};
  }
  return {{(low[0] + high[0]) / 2, (low[1] + high[1]) / 2}, high[1] - low[1] > high[0] - low[0] ? 1U : 0U};
}

/// Splits across the longer side, into as few chunks as will do, of equal size.
void add_chunks(std::span<Spot> spots, DVec3 base, std::span<const Placement> placements, const Stop& stop,
                Arrangement& out) {
  stop.check();
  const auto [middle, axis] = measure(spots);
  if (const size_t chunks = (spots.size() + max_chunk_size - 1) / max_chunk_size; chunks > 1) {
    const size_t half = spots.size() * (chunks / 2) / chunks;
    std::ranges::nth_element(spots, spots.begin() + static_cast<ptrdiff_t>(half), {},
                             [side = axis](const Spot& spot) { return std::pair(spot.along[side], spot.index); });
    add_chunks(spots.first(half), base, placements, stop, out);
    add_chunks(spots.subspan(half), base, placements, stop, out);
    return;
  }

  // Ties in depth go by index, so the order must not be the standard library's choice.
  std::ranges::sort(spots, {}, &Spot::index);
  // A whole origin keeps whole positions exact, so voxels of different chunks meet.
  Chunk chunk{.origin = {std::round(base.x + middle[0]), 0, std::round(base.z + middle[1])},
              .model = placements[spots[0].index].model,
              .first = static_cast<uint32_t>(out.placements.size()),
              .count = static_cast<uint32_t>(spots.size())};
  for (const Spot& spot : spots) {
    const uint32_t clip = out.placements.emplace_back(pack(placements[spot.index], chunk.origin)).clip;
    if (clip <= chunk.last_clip) continue;
    chunk.last_clip = clip;
    chunk.last_clip_placement = spot.index;
  }
  chunk.digest = digest_of(out.of(chunk), digest_of(std::array{chunk.origin}));
  out.chunks.push_back(chunk);
}

Arrangement sort_and_pack(std::span<const Placement> placements, size_t models, const Stop& stop) {
  std::vector<std::vector<Spot>> by_model(models);
  std::vector<DVec3> bases(models);
  for (uint32_t index = 0; index < placements.size(); ++index) {
    const Placement& placement = placements[index];
    std::vector<Spot>& spots = by_model[placement.model];
    if (spots.empty()) bases[placement.model] = placement.position;
    const Vec3 offset = pack(placement, bases[placement.model]).offset;
    spots.push_back({{offset.x, offset.z}, index});
  }
  Arrangement out;
  out.placements.reserve(placements.size());
  for (size_t model = 0; model < models; ++model) {
    if (!by_model[model].empty()) add_chunks(by_model[model], bases[model], placements, stop, out);
  }
  return out;
}

Digest digest_of_contents(std::span<const Placement> placements, Digest digest) {
  constexpr size_t block_size = 1024;
  std::vector<std::array<uint64_t, 7>> block;
  const auto pair = [](auto low, auto high) {
    return uint64_t{std::bit_cast<uint32_t>(high)} << 32 | std::bit_cast<uint32_t>(low);
  };
  for (const auto& [model, position, yaw, mirrored, scale, palette, clip, phase] : placements) {
    block.push_back({std::bit_cast<uint64_t>(position.x), std::bit_cast<uint64_t>(position.y),
                     std::bit_cast<uint64_t>(position.z), pair(model, yaw), pair(scale, palette ? *palette + 1 : 0),
                     pair(clip, phase), mirrored ? 1U : 0U});
    if (block.size() < block_size) continue;
    digest = digest_of(block, digest);
    block.clear();
  }
  return digest_of(block, digest);
}

struct Header {
  Digest checksum{};
  uint64_t chunks = 0;
  uint64_t placements = 0;
};

Digest checksum_of(const Arrangement& arrangement, const Digest& key) {
  return digest_of(arrangement.placements, digest_of(arrangement.chunks, key));
}

std::vector<uint8_t> encode(const Arrangement& arrangement, const Digest& key) {
  const std::array header{
      Header{checksum_of(arrangement, key), arrangement.chunks.size(), arrangement.placements.size()}};
  std::vector<uint8_t> file;
  const auto append = [&](const auto& items) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(items.data());
    file.insert(file.end(), bytes, bytes + std::span(items).size_bytes());
  };
  append(header);
  append(arrangement.chunks);
  append(arrangement.placements);
  return file;
}

/// Empty if the file is damaged.
std::optional<Arrangement> decode(std::span<const uint8_t> file, const Digest& key, const Placements& set) {
  const auto take = [&]<typename T>(std::vector<T>& items, uint64_t count) {
    if (count > file.size() / sizeof(T)) return false;
    platform::reserve_prepared(items, count);
    items.resize(count);
    if (count > 0) std::memcpy(items.data(), file.data(), count * sizeof(T));
    file = file.subspan(count * sizeof(T));
    return true;
  };
  std::vector<Header> header;
  Arrangement out{.from_cache = true};
  if (!take(header, 1) || !take(out.chunks, header[0].chunks) || !take(out.placements, header[0].placements) ||
      header[0].checksum != checksum_of(out, key))
    return std::nullopt;
  const auto chunk_fits = [&](const Chunk& chunk) {
    return chunk.model < set.models && uint64_t{chunk.first} + chunk.count <= out.placements.size();
  };
  const auto palette_fits = [&](const Packed& packed) { return packed.palette <= set.palettes; };
  if (!std::ranges::all_of(out.chunks, chunk_fits) || !std::ranges::all_of(out.placements, palette_fits))
    return std::nullopt;
  return out;
}

}  // namespace

void check_placements(std::span<const Placement> placements, size_t models, size_t palettes) {
  if (placements.size() > limits::members)
    fail(ErrorCode::over_limit, "it has {} placements, and a stage holds {}", placements.size(), limits::members);
  size_t index = 0;
  try {
    for (; index < placements.size(); ++index) check_placement(placements[index], models, palettes);
  } catch (const Exception&) {
    throw Exception(current_error(fmt::format("placement {}", index)));
  }
}

Packed pack(const Placement& placement, DVec3 origin) {
  const auto [x, y, z] = placement.position;
  return {{static_cast<float>(x - origin.x), static_cast<float>(y - origin.y), static_cast<float>(z - origin.z)},
          placement.yaw,
          static_cast<float>(placement.mirrored ? -placement.scale : placement.scale),
          placement.phase,
          placement.clip,
          placement.palette ? *placement.palette + 1 : 0};
}

Arrangement arrange(const Placements& placements, const std::optional<CacheFolder>& cache, const Stop& stop) {
  const bool named = !placements.key.empty();
  Digest key = digest_of(placements.key, digest_of(std::array<uint64_t, 4>{cache_version, max_chunk_size,
                                                                           placements.models, placements.palettes}));
  const auto name = [&] { return entry_name(key, CacheFolder::placements_extension); };
  const auto look_up = [&]() -> std::optional<Arrangement> {
    const std::optional file = cache->read(name());
    return file ? decode(*file, key, placements) : std::nullopt;
  };
  if (std::optional found = cache && named ? look_up() : std::nullopt) return std::move(*found);

  std::vector<Placement> made;
  if (placements.make) {
    const std::lock_guard lock(placements.making);
    made = placements.make();
  }
  const std::span<const Placement> all = placements.make ? made : placements.listed;
  check_placements(all, placements.models, placements.palettes);
  if (cache && !named) {
    key = digest_of_contents(all, key);
    if (std::optional found = look_up()) return std::move(*found);
  }
  Arrangement arrangement = sort_and_pack(all, placements.models, stop);
  if (cache) cache->write(name(), encode(arrangement, key));
  return arrangement;
}

}  // namespace throng::layer
