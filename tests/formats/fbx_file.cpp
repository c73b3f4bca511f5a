#include "formats/fbx_file.hpp"

#include <fmt/format.h>

namespace throng::test {
namespace {

int64_t ticks(double seconds) {
  return std::llround(seconds * 46'186'158'000.0);
}

template <typename T>
std::string array(const std::string& name, const std::vector<T>& values) {
  return fmt::format("{}: *{} {{\na: {}\n}}\n", name, values.size(), fmt::join(values, ","));
}

std::string translation(const std::string& name, vec3 by) {
  return array<float>(name, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, by.x, by.y, by.z, 1});
}

}  // namespace

void FbxFile::setting(const std::string& name, double value) {
  if (name == "UnitScaleFactor") {
    centimetres_ = value;
  } else {
    settings_ += fmt::format("P: \"{}\", \"int\", \"Integer\", \"\",{}\n", name, value);
  }
}

int FbxFile::object(const std::string& kind, const std::string& name, const std::string& type,
                    const std::string& body) {
  objects_ += fmt::format("{}: {}, \"{}\", \"{}\" {{\n{}}}\n", kind, ++last_id_, name, type, body);
  return last_id_;
}

void FbxFile::connect(int child, int parent, const std::string& property) {
  connections_ += property.empty() ? fmt::format("C: \"OO\",{},{}\n", child, parent)
                                   : fmt::format("C: \"OP\",{},{}, \"{}\"\n", child, parent, property);
}

int FbxFile::node(const std::string& name, int parent, const Vectors& properties) {
  std::string body = "Version: 232\nProperties70: {\n";
  for (const auto& [key, v] : properties) {
    body += fmt::format("P: \"{}\", \"Vector3D\", \"Vector\", \"\",{},{},{}\n", key, v.x, v.y, v.z);
  }
  const int id = object("Model", "Model::" + name, "LimbNode", body + "}\n");
  connect(id, parent);
  return id;
}

int FbxFile::triangle(int node) {
  const int id =
      object("Geometry", "Geometry::", "Mesh",
             array<int>("Vertices", {0, 0, 0, 1, 0, 0, 0, 1, 0}) + array<int>("PolygonVertexIndex", {0, 1, ~2}) +
                 "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\nReferenceInformationType: "
                 "\"IndexToDirect\"\n" +
                 array<int>("Materials", {0}) +
                 "}\nLayer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n");
  connect(id, node);
  return id;
}

int FbxFile::skin(int geometry) {
  const int id = object("Deformer", "Deformer::", "Skin", "Version: 101\n");
  connect(id, geometry);
  return id;
}

void FbxFile::bind(int skin, int joint, vec3 joint_origin, const std::vector<int>& vertices,
                   const std::vector<float>& weights) {
  const int cluster = object("Deformer", "SubDeformer::", "Cluster",
                             array("Indexes", vertices) + array("Weights", weights) +
                                 translation("Transform", -joint_origin) + translation("TransformLink", joint_origin));
  connect(cluster, skin);
  connect(joint, cluster);
}

int FbxFile::shape(int blend_shape, const std::string& name, int vertex, vec3 offset) {
  const int channel = object("Deformer", "SubDeformer::" + name, "BlendShapeChannel", "DeformPercent: 0\n");
  connect(channel, blend_shape);
  connect(object("Geometry", "Geometry::" + name, "Shape",
                 array<int>("Indexes", {vertex}) + array<float>("Vertices", {offset.x, offset.y, offset.z}) +
                     array<int>("Normals", {0, 0, 0})),
          channel);
  return channel;
}

int FbxFile::take(const std::string& name, double start, double stop) {
  const int stack = object("AnimationStack", "AnimStack::" + name, "",
                           fmt::format("Properties70: {{\nP: \"LocalStart\", \"KTime\", \"Time\", \"\",{}\nP: "
                                       "\"LocalStop\", \"KTime\", \"Time\", \"\",{}\n}}\n",
                                       ticks(start), ticks(stop)));
  const int layer = object("AnimationLayer", "AnimLayer::BaseLayer", "", "");
  connect(layer, stack);
  return layer;
}

void FbxFile::curve(int curve_node, const std::string& part, const std::vector<double>& times,
                    const std::vector<float>& values, const std::string& more) {
  std::vector<int64_t> keys(times.size());
  std::transform(times.begin(), times.end(), keys.begin(), ticks);
  connect(object("AnimationCurve", "AnimCurve::", "", array("KeyTime", keys) + array("KeyValueFloat", values) + more),
          curve_node, "d|" + part);
}

void FbxFile::animate(int layer, int node, const std::string& property, const std::vector<double>& times,
                      const std::vector<vec3>& values) {
  const int curve_node = object("AnimationCurveNode", "AnimCurveNode::", "", "");
  connect(curve_node, layer);
  connect(curve_node, node, property);
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<float> part(values.size());
    for (size_t i = 0; i < part.size(); ++i) part[i] = values[i][axis];
    curve(curve_node, std::string(1, "XYZ"[axis]), times, part);
  }
}

void FbxFile::slide(int layer, int node, const std::vector<double>& times, const std::vector<float>& values,
                    const std::string& more) {
  const int curve_node = object("AnimationCurveNode", "AnimCurveNode::", "", "");
  connect(curve_node, layer);
  connect(curve_node, node, "Lcl Translation");
  curve(curve_node, "X", times, values, more);
}

void FbxFile::animate_shape(int layer, int channel, const std::vector<double>& times,
                            const std::vector<float>& percents) {
  const int curve_node = object("AnimationCurveNode", "AnimCurveNode::DeformPercent", "", "");
  connect(curve_node, layer);
  connect(curve_node, channel, "DeformPercent");
  curve(curve_node, "DeformPercent", times, percents);
}

std::string FbxFile::text() const {
  return fmt::format(
      "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n"
      "GlobalSettings: {{\nProperties70: {{\nP: \"UnitScaleFactor\", \"double\", \"Number\", \"\",{}\n"
      "P: \"TimeMode\", \"enum\", \"\", \"\",6\n{}}}\n}}\nObjects: {{\n{}}}\nConnections: {{\n{}}}\n",
      centimetres_, settings_, objects_, connections_);
}

Result<Source> FbxFile::read(const std::string& name) const {
  write_text(folder / name, text());
  return read_model(folder / name);
}

}  // namespace throng::test
