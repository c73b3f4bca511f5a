// An FBX scene is objects with properties, and connections that plug one object into another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/failure.hpp"
#include "base/vectors.hpp"
#include "formats/fbx/record.hpp"

namespace throng::formats::fbx {

struct Object;

struct Link {
  const Object* object;
  std::string_view property;  ///< Of the object that is plugged into. Empty: the object as a whole.
};

struct Object {
  std::string_view kind;  ///< "Model", "Geometry", "Deformer" and so on.
  std::string_view type;  ///< Such as "Mesh", "LimbNode" or "Skin".
  std::string name;
  const Record* record = nullptr;
  const Record* defaults = nullptr;  ///< The properties that the file gives every object of the kind.
  std::vector<Link> inputs;          ///< What is plugged into it, in the file's order.
  std::vector<Link> outputs;

  [[nodiscard]] const Record& operator[](std::string_view child) const { return (*record)[child]; }
  /// Null if it has no such property.
  [[nodiscard]] const Record* property(std::string_view key) const;
  [[nodiscard]] double number(std::string_view key, double absent) const;
  /// A property of one number gives it three times.
  [[nodiscard]] dvec3 vector(std::string_view key, dvec3 absent) const;
  [[nodiscard]] std::string text(std::string_view key) const;
  /// An empty type matches any.
  [[nodiscard]] std::vector<const Object*> inputs_of(std::string_view wanted_kind,
                                                     std::string_view wanted_type = {}) const;
  /// For a message, as in `Model "Arm"`.
  [[nodiscard]] std::string label() const { return fmt::format("{} \"{}\"", kind, name); }
};

class Document {
 public:
  Document(Import& import, Bytes file);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document() = default;

  Record root;
  std::vector<Object> objects;
  Object settings;
  double metres_per_unit = 0.01;
  double ticks_per_second = 46'186'158'000;
  bool by_blender = false;  ///< It uses some fields in ways of its own.

 private:
  void read_objects();
};

/// Runs `body`, and names the object in any failure.
template <typename Body>
auto about(const Object& object, const Body& body) {
  try {
    return body();
  } catch (const Exception& failure) {
    fail(failure.code(), "{}: {}", object.label(), failure.what());
  }
}

}  // namespace throng::formats::fbx
