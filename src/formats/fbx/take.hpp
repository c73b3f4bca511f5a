// A take is a stack of layers, each of which holds curves for some of the scene's properties.
#pragma once

#include <array>
#include <map>
#include <set>
#include <vector>

#include "formats/fbx/curve.hpp"

namespace throng::formats::fbx {

/// `order` is FBX's: 0 turns about X, then Y, then Z; 1 to 5 are XZY, YZX, YXZ, ZXY and ZYX.
glm::dquat from_euler(dvec3 degrees, size_t order = 0);

class Take;

/// A property of up to three numbers, as one take plays it.
class Animated {
 public:
  [[nodiscard]] bool keyed() const { return !inputs_.empty(); }
  [[nodiscard]] dvec3 at(double time) const;
  void add_moments(Import& import, double start, double stop, std::vector<Moment>& moments) const;

  size_t rotation_order = 0;  ///< For layers that blend whole rotations.

 private:
  friend class Take;

  struct Layer {
    enum class Mode : uint8_t { add, replace, mix };
    Mode mode = Mode::replace;
    bool whole_rotations = true;
    bool multiplies_scales = true;
    double percent = 100;
    Curve weight;
  };

  struct Input {
    const Layer* layer;
    dvec3 still;  ///< For each number without a curve.
    std::array<Curve, 3> curves;
  };

  dvec3 rest_{0};
  bool rotation_ = false;
  bool scale_ = false;
  std::vector<Input> inputs_;
};

class Take {
 public:
  /// The rest pose: the file's own values.
  Take() = default;
  Take(Import& import, const Document& document, const Object& of);

  /// It refers to the take, which must outlive it.
  [[nodiscard]] Animated animated(const Object& object, std::string_view property, dvec3 absent) const;
  /// Whether any property of it has a curve here.
  [[nodiscard]] bool keys(const Object& object) const { return keyed_.contains(&object); }
  [[nodiscard]] bool keys_any(std::string_view kind) const {
    return std::ranges::count(keyed_, kind, &Object::kind) > 0;
  }

  const Object* stack = nullptr;
  double start = 0;  ///< Seconds.
  double stop = 0;

 private:
  struct Binding {
    std::string_view property;
    size_t layer;
    const Object* curves;
  };

  void add_layer(const Object& layer);
  void find_span();

  Import* import_ = nullptr;
  const Document* document_ = nullptr;
  std::vector<Animated::Layer> layers_;
  std::map<const Object*, std::vector<Binding>> bindings_;
  std::set<const Object*> keyed_;
};

}  // namespace throng::formats::fbx
