#include "formats/base64.hpp"

#include <array>

#include "base/failure.hpp"

namespace throng::formats {

std::vector<uint8_t> decode_base64(std::string_view text) {
  static constexpr auto digit_values = [] {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<uint8_t, 256> values{};
    values.fill(64);
    for (size_t i = 0; i < digits.size(); ++i) values[static_cast<uint8_t>(digits[i])] = static_cast<uint8_t>(i);
    return values;
  }();
  std::vector<uint8_t> bytes;
  bytes.reserve(text.size() / 4 * 3);
  uint32_t pending = 0;
  uint32_t bits = 0;
  for (const char c : text) {
    if (c == '=' || c == '\n' || c == '\r') continue;
    const uint8_t value = digit_values[static_cast<uint8_t>(c)];
    if (value == 64) fail(ErrorCode::bad_file, "its base64 data is damaged after {} bytes", bytes.size());
    pending = pending << 6 | value;
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes.push_back(static_cast<uint8_t>(pending >> bits));
  }
  return bytes;
}

}  // namespace throng::formats
