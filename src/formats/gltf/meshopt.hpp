#pragma once

#include <vector>

#include "formats/gltf/field.hpp"
#include "formats/import.hpp"

namespace throng::formats::gltf {

/// Unpacks a buffer view, given its EXT_meshopt_compression object.
std::vector<uint8_t> decode_meshopt(Import& import, const Field& packing, Bytes packed);

/// False if it needs a newer meshoptimizer than the one that is linked.
bool can_decode_meshopt(const Field& packing, Bytes packed);

}  // namespace throng::formats::gltf
