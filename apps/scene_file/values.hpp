// The kinds of value that every part of a scene file uses. Each reader takes an object and one of its keys.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <optional>

#include "scenes/dice.hpp"
#include "throng/detail/setting.hpp"

namespace throng::scene_file {

using detail::Setting;
using Kind = Setting::Kind;

inline constexpr uint32_t max_members = 10'000'000;  ///< In one scene, with equipment and layers.
inline constexpr uint64_t max_scene_bytes = 4 << 20;
inline constexpr uint64_t max_csv_bytes = 512 << 20;
inline constexpr double max_length = 1e8;  ///< Metres.
inline constexpr double max_seconds = 1e6;

/// What a seed's numbers are for.
enum Use : uint64_t { for_spot, for_turn, for_occupancy, for_size, for_play, for_look, for_palette, for_item };

// clang-format off
inline glm::vec3 to_glm(Vec3 v) { return {v.x, v.y, v.z}; }
inline glm::dvec3 to_glm(DVec3 v) { return {v.x, v.y, v.z}; }
inline glm::quat to_glm(Quat q) { return {q.w, q.x, q.y, q.z}; }
inline Vec3 to_vec3(glm::vec3 v) { return {v.x, v.y, v.z}; }
inline DVec3 to_dvec3(glm::dvec3 v) { return {v.x, v.y, v.z}; }
inline Quat to_quat(glm::quat q) { return {q.x, q.y, q.z, q.w}; }
// clang-format on

struct Extent {
  glm::dvec3 min{HUGE_VAL};
  glm::dvec3 max{-HUGE_VAL};

  void add(glm::dvec3 point) {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }
  [[nodiscard]] bool empty() const { return min.x > max.x; }
  [[nodiscard]] glm::dvec3 centre() const { return empty() ? glm::dvec3(0) : (min + max) / 2.0; }
  [[nodiscard]] glm::dvec3 size() const { return empty() ? glm::dvec3(0) : max - min; }
};

/// The numbers that are allowed, with both ends.
struct Limits {
  double low = 0;
  double high = max_length;
};
inline constexpr Limits any_length{-max_length, max_length};
inline constexpr Limits some_length{1e-6, max_length};
inline constexpr Limits any_angle{-360, 360};
inline constexpr Limits any_time{0, max_seconds};
inline constexpr Limits fraction{0, 1};

double number(const Setting& value, Limits limits);
uint32_t whole(const Setting& value, Limits limits);

// These give `absent` for a key that is not there.
double number(const Setting& object, std::string_view key, Limits limits, double absent);
uint32_t whole(const Setting& object, std::string_view key, Limits limits, uint32_t absent);
bool flag(const Setting& object, std::string_view key, bool absent);
glm::dvec3 point(const Setting& object, std::string_view key, glm::dvec3 absent, Limits limits = any_length);
/// Two numbers, or one that stands for both.
glm::dvec2 pair(const Setting& object, std::string_view key, Limits limits, glm::dvec2 absent);
Colour colour(const Setting& object, std::string_view key, Colour absent);
Quat rotation(const Setting& object, std::string_view key);

/// "#RRGGBB", in sRGB.
Colour colour(const Setting& value);

/// From a file's own unit and up axis to metres with Y up.
struct Space {
  static Space of(const Setting& object);
  [[nodiscard]] glm::dmat3 matrix() const;

  std::string unit = "m";
  bool z_up = false;
};
inline const std::vector<std::string> unit_names{"m", "cm", "mm", "ft", "in"};

/// Things to choose among at random, each with its share.
class Mix {
 public:
  using Find = std::function<std::vector<uint32_t>(const Setting&, const std::string&)>;
  /// A name, a list of names, or an object of names and shares. `find` gives the numbers that a name fits, which
  /// divide its share among them.
  static Mix of(const Setting& value, const Find& find);

  void add(uint32_t choice, double share);
  [[nodiscard]] bool empty() const { return choices_.empty(); }
  [[nodiscard]] uint32_t draw(scenes::Dice& dice) const;

 private:
  std::vector<uint32_t> choices_;
  std::vector<double> shares_so_far_;
};

/// Runs `body`, and leads any failure with the file's name.
template <typename Body>
auto in_file(const std::filesystem::path& file, const Body& body) {
  try {
    return body();
  } catch (const Exception& failure) {
    throw Exception({failure.code(), file.string() + ": " + failure.what()});
  }
}

}  // namespace throng::scene_file
