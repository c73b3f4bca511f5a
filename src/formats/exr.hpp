#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace throng {

/// By name, which is the order that OpenEXR stores them in.
template <typename Number>
using ExrPlanes = std::map<std::string, std::vector<Number>>;

/// `Number` is `float`, `uint32_t`, or `uint16_t` for the bits of half floats.
template <typename Number>
std::vector<uint8_t> encode_exr(ExrPlanes<Number> planes, uint32_t width);

}  // namespace throng
