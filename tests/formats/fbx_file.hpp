#pragma once

#include <string>
#include <vector>

#include "base/vectors.hpp"
#include "support/support.hpp"
#include "throng/formats.hpp"

namespace throng::test {

/// A text FBX 7.4 file under construction. Whatever adds an object returns its id; the scene's root is 0.
class FbxFile {
 public:
  using Vectors = std::vector<std::pair<std::string, vec3>>;

  /// Adds to the global settings. Unless told otherwise, the unit is a metre and Y is up.
  void setting(const std::string& name, double value);

  int object(const std::string& kind, const std::string& name, const std::string& type, const std::string& body);
  void connect(int child, int parent, const std::string& property = "");

  int node(const std::string& name, int parent, const Vectors& properties = {});
  /// Gives the node the triangle (0 0 0) (1 0 0) (0 1 0).
  int triangle(int node);
  int skin(int geometry);
  /// `joint_origin` is where the joint was, in the space of the mesh's node, when the mesh was bound.
  void bind(int skin, int joint, vec3 joint_origin, const std::vector<int>& vertices,
            const std::vector<float>& weights);
  /// Returns the channel of a shape that moves one vertex.
  int shape(int blend_shape, const std::string& name, int vertex, vec3 offset);

  /// Moves the node along x by a curve of this text, beyond its times and values.
  void slide(int layer, int node, const std::vector<double>& times, const std::vector<float>& values,
             const std::string& more);
  /// Returns the take's layer. With both times zero, it states no span.
  int take(const std::string& name, double start, double stop);
  void animate(int layer, int node, const std::string& property, const std::vector<double>& times,
               const std::vector<vec3>& values);
  void animate_shape(int layer, int channel, const std::vector<double>& times, const std::vector<float>& percents);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] Result<Source> read(const std::string& name = "model.fbx") const;

  Scratch folder;

 private:
  void curve(int curve_node, const std::string& part, const std::vector<double>& times,
             const std::vector<float>& values, const std::string& more = "");

  double centimetres_ = 100;
  std::string settings_;
  std::string objects_;
  std::string connections_;
  int last_id_ = 100;
};

}  // namespace throng::test
