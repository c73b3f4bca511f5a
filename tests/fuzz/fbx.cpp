// FBX, as text and binary, and OBJ, which shares its polygons and materials.
#include <zlib.h>

#include "fuzz/target.hpp"
#include "source/evaluate.hpp"
#include "throng/formats.hpp"

namespace throng::fuzz {
namespace {

using namespace std::string_literals;

constexpr std::string_view furnished = R"(; FBX
FBXHeaderExtension: {FBXVersion: 7500 Creator: "Maya"}
GlobalSettings: {Properties70: {P: "UnitScaleFactor","","","",2.5 P: "UpAxisSign","","","",-1}}
Definitions: {ObjectType: "Model" {PropertyTemplate: "" {Properties70: {P: "InheritType","","","",2}}}}
Objects: {
Model: 1,"Model::a","Mesh" {Properties70: {P: "GeometricScaling","","","",1,2,3 P: "Visibility","","","",1}}
Model: 2,"Model::b","LimbNode" {Properties70: {P: "Lcl Scaling","","","",1,2,1 P: "RotationOrder","","","",3}}
Model: 3,"Model::c","LimbNode" {Properties70: {P: "RotationPivot","","","",1,0,1 P: "PreRotation","","","",0,90,0}}
Geometry: 4,"Geometry::","Mesh" {Vertices: *15 {a: 0,0,0,2,0,0,1,0.5,0,2,2,0,0,2,1} PolygonVertexIndex: *8 {a: 0,1,2,3,-5,0,1,-3}
LayerElementNormal: 0 {MappingInformationType: "AllSame" Normals: *3 {a: 0,0,1}}
LayerElementUV: 0 {Name: "m" MappingInformationType: "ByVertice" UV: *4 {a: 0,1,1,0} UVIndex: *5 {a: 0,1,-1,0,1}}
LayerElementMaterial: 0 {MappingInformationType: "ByPolygon" Materials: *2 {a: 0,1}}
Shape: "old" {Indexes: *1 {a: 1} Vertices: *3 {a: 0,0,1}}}
Deformer: 5,"","Skin" {SkinningType: "Blend" Indexes: *1 {a: 1} BlendWeights: *1 {a: 0.5}}
Deformer: 6,"","Cluster" {Indexes: *2 {a: 0,1} Weights: *2 {a: 1,0.5} Transform: *16 {a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1}}
Deformer: 7,"","BlendShape" {} Deformer: 8,"","BlendShapeChannel" {DeformPercent: 20 FullWeights: *1 {a: 50}}
Geometry: 9,"","Shape" {Indexes: *1 {a: 2} Vertices: *3 {a: 0,1,0} Normals: *3 {a: 0,1,0}}
Material: 10,"Material::m","" {Properties70: {P: "Opacity","","","",0.5}} Material: 11,"Material::n","" {}
Texture: 12,"","" {RelativeFilename: "t.tga" Properties70: {P: "UVSet","","","","m"}}
Video: 13,"","Clip" {RelativeFilename: "t.tga" Content: ,"AAACAAAAAAAAAAAAAQABABgAAwIB"}
AnimationStack: 14,"AnimStack::go","" {Properties70: {P: "LocalStop","","","",99000000000}}
AnimationLayer: 15,"","" {} AnimationLayer: 16,"","" {Properties70: {P: "BlendMode","","","",2 P: "Weight","","","",40}}
AnimationCurveNode: 17,"","" {} AnimationCurveNode: 18,"","" {Properties70: {P: "d|Y","","","",30}}
AnimationCurve: 19,"","" {KeyTime: *4 {a: 0,9000000000,20000000000,40000000000} KeyValueFloat: *4 {a: 1,5,2,3}
KeyAttrFlags: *3 {a: 50340104,520,258} KeyAttrDataFloat: *12 {a: 0,0,218434821,0,0,0,0,0,0,0,0,0} KeyAttrRefCount: *3 {a: 1,1,2}
Post-Extrapolation: {Type: M Repetition: 2}}
Constraint: 20,"","Aim" {}}
Connections: {C: "OO",3,2 C: "OO",4,1 C: "OO",5,4 C: "OO",6,5 C: "OO",3,6 C: "OO",7,4 C: "OO",8,7 C: "OO",9,8
C: "OO",10,1 C: "OO",11,1 C: "OP",12,10,"DiffuseColor" C: "OP",12,11,"TransparentColor" C: "OO",13,12
C: "OO",15,14 C: "OO",16,14 C: "OO",17,15 C: "OO",18,16 C: "OP",19,17,"d|X" C: "OP",19,18,"d|Z"
C: "OP",17,2,"Lcl Scaling" C: "OP",17,8,"DeformPercent" C: "OP",18,3,"Lcl Rotation" C: "OP",3,20,"Constrained Object"}
)";

std::string binary() {
  std::string file = "Kaydara FBX Binary  \0\x1A\0"s + words({7400});
  const auto record = [&](const std::string& name, int count, const std::string& values, const auto& children) {
    const size_t start = file.size();
    file += words({0, count, std::ssize(values)}) + static_cast<char>(name.size()) + name + values;
    children();
    file.replace(start, 4, words({std::ssize(file)}));
  };
  const auto text = [](const std::string& value) { return "S" + words({std::ssize(value)}) + value; };
  const std::string points = words({0, 0, 0, 1, 0, 0, 0, 1, 0});
  std::string deflated(compressBound(points.size()), 0);
  uLongf length = deflated.size();
  compress(reinterpret_cast<Bytef*>(deflated.data()), &length, reinterpret_cast<const Bytef*>(points.data()),
           points.size());
  deflated.resize(length);
  record("Objects", 0, "", [&] {
    record("Model", 3, "L" + words({1, 0}) + text("a\0\1Model"s) + text("Mesh"), [] {});
    record("Geometry", 3, "I" + words({2}) + text("") + text("Mesh"), [&] {
      record("Vertices", 1, "i" + words({9, 1, std::ssize(deflated)}) + deflated, [] {});
      record("PolygonVertexIndex", 1, "i" + words({3, 0, 12, 0, 1, -3}), [] {});
    });
  });
  record("Connections", 0, "", [&] { record("C", 3, text("OO") + "I" + words({2}) + "Y\1\0"s, [] {}); });
  return file.append(13, 0);
}

std::vector<std::string> fbx_seeds() {
  return {std::string(furnished), binary(),
          "mtllib a b.mtl\nv 0 0 0\nv 2 0 0 1 0 0\nv 1 .5 0\nv 2 2 \\\n0\nvt 0 1\nvn 0 0 1\ng a\nusemtl m\nf 1/1/1 "
          "2//1 3 -1\nl 1 2\n"};
}

bool read_fbx(std::string_view input) {
  const Result<Source> source = read_model(write_fixture("input.fbx", input));
  if (!accepted(source)) return false;
  const Evaluator evaluator(source.value());
  for (const Clip& clip : source.value().clips)
    require(evaluator.pose(&clip, clip.duration / 2).world.size() == source.value().nodes.size(),
            "every node is posed");
  return true;
}

const Target fbx_target("fbx", fbx_seeds, read_fbx);

}  // namespace
}  // namespace throng::fuzz
