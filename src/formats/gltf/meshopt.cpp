// meshoptimizer asserts on its arguments, so each is checked here first.
#include "formats/gltf/meshopt.hpp"

#include <meshoptimizer.h>

namespace throng::formats::gltf {
namespace {

/// The densest that any of the codecs gets: two bits for sixteen bytes.
constexpr uint64_t greatest_ratio = 64;

using Codec = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
using Filter = void (*)(void*, size_t, size_t);

Codec codec_for(const Field& mode, uint64_t count, uint64_t stride) {
  const std::string_view name = mode.text();
  const bool index_sized = stride == 2 || stride == 4;
  if (name == "ATTRIBUTES" && stride > 0 && stride % 4 == 0 && stride <= 256) return meshopt_decodeVertexBuffer;
  if (name == "TRIANGLES" && index_sized && count % 3 == 0) return meshopt_decodeIndexBuffer;
  if (name == "INDICES" && index_sized) return meshopt_decodeIndexSequence;
  mode.reject("\"{}\" is not a mode for {} elements of {} bytes", name, count, stride);
}

Filter filter_for(const Field& filter, uint64_t stride) {
  const std::string_view name = filter.text("NONE");
  if (name == "NONE") return nullptr;
  if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) return meshopt_decodeFilterOct;
  if (name == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
  if (name == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
  filter.reject("\"{}\" is not a filter for elements of {} bytes", name, stride);
}

}  // namespace

std::vector<uint8_t> decode_meshopt(Import& import, const Field& packing, Bytes packed) {
  const uint64_t count = packing["count"].whole();
  const uint64_t stride = packing["byteStride"].whole();
  const Codec decode = codec_for(packing["mode"], count, stride);
  const Filter filter = filter_for(packing["filter"], stride);
  if (count == 0 || count * stride > packed.size() * greatest_ratio) {
    packing.reject("{} bytes cannot hold {} elements of {} bytes", packed.size(), count, stride);
  }
  import.reserve(count, stride);
  std::vector<uint8_t> bytes(count * stride);
  if (decode(bytes.data(), count, stride, packed.data(), packed.size()) != 0) packing.reject("its data is damaged");
  if (filter != nullptr) filter(bytes.data(), count, stride);
  return bytes;
}

}  // namespace throng::formats::gltf
