#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace throng {

/// One of a figure's clips, sockets, joints or variants, by index or by name. A name is looked up each time that it is
/// used, so large batches are quicker with indices.
class Selector {
 public:
  Selector() = default;
  template <typename Index>
  requires std::is_integral_v<Index> || std::is_enum_v<Index> Selector(Index index)
      : index_(static_cast<uint64_t>(index) > UINT32_MAX ? UINT32_MAX : static_cast<uint32_t>(index)) {}
  template <typename Text>
  requires std::is_convertible_v<const Text&, std::string_view> Selector(const Text& name)
      : name_(std::string_view(name)), is_name_(true) {}

  [[nodiscard]] bool is_name() const { return is_name_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] uint32_t index() const { return index_; }
  bool operator==(const Selector&) const = default;

 private:
  std::string name_;
  uint32_t index_ = 0;
  bool is_name_ = false;
};

}  // namespace throng
