// USD's text form: a tree of prims, and the values in it.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <list>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "base/vectors.hpp"

namespace throng::usd {

/// Floats keep six digits.
std::string text(float value);
std::string text(double value);
std::string text(uint32_t value);
std::string text(uvec2 value);
std::string text(vec2 value);
std::string text(vec3 value);
std::string text(dvec3 value);
std::string text(vec4 value);
std::string text(quat value);
std::string text(const glm::dmat4& value);
std::string text(const Bounds& value);
std::string text(const std::string& value);

template <std::ranges::range Items, typename Value = std::identity>
std::string list(Items&& items, const Value& value = {}) {
  std::string all = "[";
  for (const auto& item : items) all.append(all.size() > 1 ? "," : "").append(text(value(item)));
  return all + "]";
}

/// Makes identifiers from people's names, with none twice.
class Names {
 public:
  std::string operator()(std::string_view name);

 private:
  std::set<std::string> taken_;
};

/// An attribute that changes. Of a run of equal values it keeps the two ends.
class Samples {
 public:
  explicit Samples(std::string type_and_name) : declaration(std::move(type_and_name)) {}

  /// Frames come in order. Returns how many bytes it has grown by.
  size_t add(uint32_t frame, std::string value);
  /// What has been added since the last call.
  std::string take();

  const std::string declaration;

 private:
  std::string lines_;
  std::string latest_;
  uint32_t frame_ = 0;
  bool is_written_ = true;
};

/// Which of a prim's opinions go into a layer.
enum class Part {
  all,
  still,     ///< Without the samples.
  samples,   ///< A value clip.
  manifest,  ///< What the value clips have samples for.
};

struct Prim {
  /// The prim lasts as long as its parent. With no type it is an override.
  Prim& add(std::string_view child_type, std::string child_name);
  template <typename... Values>
  void set(fmt::format_string<Values...> property, Values&&... values) {
    properties.push_back(fmt::format(property, std::forward<Values>(values)...));
  }
  Samples& animate(std::string declaration) { return animated.emplace_back(std::move(declaration)); }
  void apply(std::string_view schema);
  /// Composes it from prims of a file in the same folder, strongest first, and shares it with all that are made alike.
  void instance(const std::string& file, std::span<const std::string> prims);
  /// Its children as a file. Writing samples uses them up.
  std::string layer(std::string_view header, Part part = Part::all);

  std::string type, name, path;
  std::vector<std::string> metadata, properties;
  std::list<Samples> animated;
  std::list<Prim> children;
};

}  // namespace throng::usd
