#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace throng::formats {

std::vector<uint8_t> decode_base64(std::string_view text);

}  // namespace throng::formats
