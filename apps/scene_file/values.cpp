#include "scene_file/values.hpp"

#include <algorithm>
#include <array>

#include "scenes/measures.hpp"

namespace throng::scene_file {

double number(const Setting& value, Limits limits) {
  const double given = value.precise_number();
  if (given < limits.low || given > limits.high)
    value.reject(fmt::format("it should be from {} to {}, not {}", limits.low, limits.high, given));
  return given;
}

uint32_t whole(const Setting& value, Limits limits) {
  const double given = number(value, limits);
  if (given != std::floor(given)) value.reject(fmt::format("it should be a whole number, not {}", given));
  return static_cast<uint32_t>(given);
}

double number(const Setting& object, std::string_view key, Limits limits, double absent) {
  const Setting* value = object.find(key);
  return value != nullptr ? number(*value, limits) : absent;
}

uint32_t whole(const Setting& object, std::string_view key, Limits limits, uint32_t absent) {
  const Setting* value = object.find(key);
  return value != nullptr ? whole(*value, limits) : absent;
}

bool flag(const Setting& object, std::string_view key, bool absent) {
  const Setting* value = object.find(key);
  return value != nullptr ? value->flag() : absent;
}

glm::dvec3 point(const Setting& object, std::string_view key, glm::dvec3 absent, Limits limits) {
  const Setting* value = object.find(key);
  if (value == nullptr) return absent;
  const std::span xyz = value->items();
  if (xyz.size() != 3) value->reject("it should be three numbers, as in [x, y, z]");
  return {number(xyz[0], limits), number(xyz[1], limits), number(xyz[2], limits)};
}

glm::dvec2 pair(const Setting& object, std::string_view key, Limits limits, glm::dvec2 absent) {
  const Setting* value = object.find(key);
  if (value == nullptr) return absent;
  const std::span both = value->items();
  if (value->is(Kind::list) && both.size() != 2) value->reject("it should be a number, or a list of two");
  return {number(both.front(), limits), number(both.back(), limits)};
}

Colour colour(const Setting& value) {
  const std::string text = value.is(Kind::text) ? value.text() : "";
  if (text.size() != 7 || text[0] != '#' || text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos)
    value.reject("a colour is written as in \"#C8402F\"");
  return scenes::srgb(static_cast<uint32_t>(std::stoul(text.substr(1), nullptr, 16)));
}

Colour colour(const Setting& object, std::string_view key, Colour absent) {
  const Setting* value = object.find(key);
  return value != nullptr ? colour(*value) : absent;
}

Quat rotation(const Setting& object, std::string_view key) {
  const Setting* value = object.find(key);
  return value != nullptr ? to_quat(glm::quat(glm::radians(to_glm(value->degrees())))) : Quat{};
}

Space Space::of(const Setting& object) {
  Space space;
  if (const Setting* unit = object.find("unit")) space.unit = unit_names[unit->choice(unit_names)];
  if (const Setting* up = object.find("up")) space.z_up = up->choice({"y", "z"}) == 1;
  return space;
}

glm::dmat3 Space::matrix() const {
  constexpr std::array metres{1.0, 0.01, 0.001, 0.3048, 0.0254};
  const glm::dmat3 turn = z_up ? glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : glm::dmat3(1);
  return turn * metres.at(std::ranges::find(unit_names, unit) - unit_names.begin());
}

Mix Mix::of(const Setting& value, const Find& find) {
  Mix mix;
  const bool has_shares = value.is(Kind::object);
  for (const Setting& entry : has_shares ? value.members() : value.items()) {
    const std::vector<uint32_t> choices = find(entry, has_shares ? entry.key() : entry.name());
    for (const uint32_t choice : choices)
      mix.add(choice, has_shares ? number(entry, {}) / static_cast<double>(choices.size()) : 1);
  }
  if (mix.empty()) value.reject("it needs at least one name, with a share above zero");
  return mix;
}

void Mix::add(uint32_t choice, double share) {
  if (share <= 0) return;
  shares_so_far_.push_back(share + (empty() ? 0 : shares_so_far_.back()));
  choices_.push_back(choice);
}

uint32_t Mix::draw(scenes::Dice& dice) const {
  const double drawn = dice.between(0, shares_so_far_.back());
  return choices_[std::ranges::lower_bound(shares_so_far_, drawn) - shares_so_far_.begin()];
}

}  // namespace throng::scene_file
