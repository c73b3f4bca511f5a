#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace throng {

/// One of a figure's clips, sockets, joints or variants, by index or by name. A name is looked up each time that it is
/// used, so large batches are quicker with indices. It is 8 bytes and trivially copyable, since the text of each
/// distinct name is kept once, for the life of the process.
class Selector {
 public:
  Selector() = default;
  template <typename Index>
  requires std::is_integral_v<Index> || std::is_enum_v<Index> Selector(Index index)
      : number_(static_cast<uint64_t>(index) > UINT32_MAX ? UINT32_MAX : static_cast<uint32_t>(index)) {}
  template <typename Text>
  requires std::is_convertible_v<const Text&, std::string_view> Selector(const Text& name)
      : number_(intern(std::string_view(name))), is_name_(true) {}

  [[nodiscard]] bool is_name() const { return is_name_; }
  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] uint32_t index() const { return is_name_ ? 0 : number_; }
  bool operator==(const Selector&) const = default;

 private:
  static uint32_t intern(std::string_view name);

  uint32_t number_ = 0;
  bool is_name_ = false;
};

}  // namespace throng
