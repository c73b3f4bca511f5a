#include "formats/gltf/field.hpp"

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/failure.hpp"

namespace throng::formats::gltf {

using nlohmann::json;

Field Field::parse(std::string_view text) {
  try {
    return {std::make_shared<const json>(json::parse(text)), ""};
  } catch (const json::exception& error) {
    // Leaves out the library's code number, and its quotation of the last token, which can be a whole buffer.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    fail(ErrorCode::bad_file, "its JSON is damaged or cut off: {:.200}", cause.substr(0, cause.find("; last read")));
  }
}

void Field::fail_here(ErrorCode code, std::string_view cause) const {
  fail(code, "{}{}{}", place_, place_.empty() ? "" : ": ", cause);
}

void Field::reject_kind(std::string_view expected) const {
  if (!value_) reject("it is missing");
  if (value_->is_number()) reject("it should be {}, not {}", expected, value_->get<double>());
  reject("it should be {}, not a JSON {}", expected, value_->type_name());
}

Field Field::operator[](const char* key) const {
  std::string place = place_.empty() ? key : place_ + '.' + key;
  if (!value_) return {nullptr, std::move(place)};
  if (!value_->is_object()) reject_kind("an object");
  const auto member = value_->find(key);
  if (member == value_->end() || member->is_null()) return {nullptr, std::move(place)};
  return {{value_, &*member}, std::move(place)};
}

size_t Field::size() const {
  if (value_ && !value_->is_array()) reject_kind("a list");
  return value_ ? value_->size() : 0;
}

Field Field::at(size_t index) const {
  std::string place = fmt::format("{}[{}]", place_, index);
  if (index >= size()) return {nullptr, std::move(place)};
  return {{value_, &(*value_)[index]}, std::move(place)};
}

std::vector<Field> Field::items() const {
  std::vector<Field> items(size());
  for (size_t i = 0; i < items.size(); ++i) items[i] = at(i);
  return items;
}

uint32_t Field::index_in(const Field& list) const {
  const uint64_t index = whole();
  if (index >= list.size()) reject("{} is out of range: {} has {} entries", index, list.place(), list.size());
  return static_cast<uint32_t>(index);
}

uint64_t Field::whole(std::optional<uint64_t> absent) const {
  if (!value_ && absent) return *absent;
  const double value = value_ && value_->is_number() ? value_->get<double>() : -1;
  if (value < 0 || value > 0x1p53 || value != std::floor(value)) reject_kind("a whole number from 0 to 2^53");
  return static_cast<uint64_t>(value);
}

float Field::number(std::optional<float> absent) const {
  if (!value_ && absent) return *absent;
  if (!value_ || !value_->is_number()) reject_kind("a number");
  const auto value = value_->get<double>();
  if (std::abs(value) > std::numeric_limits<float>::max()) reject_kind("a number that fits a float");
  return static_cast<float>(value);
}

bool Field::flag(bool absent) const {
  if (value_ && !value_->is_boolean()) reject_kind("true or false");
  return value_ ? value_->get<bool>() : absent;
}

std::string_view Field::text(std::optional<std::string_view> absent) const {
  if (!value_ && absent) return *absent;
  if (!value_ || !value_->is_string()) reject_kind("a string");
  return value_->get_ref<const std::string&>();
}

std::vector<float> Field::numbers() const {
  std::vector<float> values(size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = at(i).number();
  return values;
}

}  // namespace throng::formats::gltf
