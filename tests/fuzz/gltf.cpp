// glTF, as a set, up to the checks on its source. JSON that a zero byte and a buffer follow is wrapped as a GLB.
#include <meshoptimizer.h>

#include <array>

#include "fuzz/target.hpp"
#include "source/evaluate.hpp"
#include "throng/formats.hpp"

namespace throng::fuzz {
namespace {

using namespace std::string_literals;

constexpr std::array<float, 9> triangle{0, 0, 0, 1, 0, 0, 0, 1, 0};

std::string as_file(std::string_view input) {
  const size_t end = input.find('\0');
  if (input.starts_with("glTF") || end == std::string_view::npos) return std::string(input);
  const std::string_view json = input.substr(0, end);
  const std::string_view buffer = input.substr(end + 1);
  return ("glTF" + words({2, 28 + std::ssize(json) + std::ssize(buffer), std::ssize(json)}) + "JSON")
      .append(json)
      .append(words({std::ssize(buffer)}) + "BIN\0"s)
      .append(buffer);
}

std::string seed(const std::string& members, std::string buffer) {
  buffer.resize(200);
  return R"({"asset":{"version":"2.0"},"buffers":[{"byteLength":200}],)" + members + "}\0"s + buffer;
}

std::vector<std::string> gltf_seeds() {
  const std::string corners(reinterpret_cast<const char*>(triangle.data()), sizeof triangle);
  const std::string furnished = seed(R"("scene":0,"scenes":[{"nodes":[0]}],
"nodes":[{"mesh":0,"weights":[0.5],"children":[1]},{"camera":0,"matrix":[1,0,0,0,0,2,0,0,0,0,1,0,0,0,0,1]}],
"cameras":[{"perspective":{"yfov":1,"znear":0.1}}],
"bufferViews":[{"buffer":0,"byteLength":36,"byteStride":12},{"buffer":0,"byteOffset":36,"byteLength":4}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
{"componentType":5122,"normalized":true,"count":3,"type":"VEC3",
"sparse":{"count":2,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":0}}},
{"bufferView":1,"componentType":5121,"count":3,"type":"SCALAR"},{"bufferView":1,"componentType":5120,"count":1,"type":"SCALAR"},
{"bufferView":0,"componentType":5123,"count":3,"type":"VEC2"}],
"meshes":[{"primitives":[{"mode":5,"indices":2,"material":0,"attributes":{"POSITION":0,"NORMAL":1,"COLOR_0":0,"TEXCOORD_0":4},
"targets":[{"POSITION":1,"NORMAL":0}],"extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[0]}]}}}]}],
"extensions":{"KHR_materials_variants":{"variants":[{"name":"a"},{}]}},"extensionsRequired":["KHR_materials_ior"],
"materials":[{"alphaMode":"BLEND","emissiveFactor":[1,1,1],"pbrMetallicRoughness":{"baseColorTexture":{"index":0,
"extensions":{"KHR_texture_transform":{"rotation":1,"scale":[1,2],"texCoord":0}}}},"normalTexture":{"index":1,"texCoord":2}},
{"alphaMode":"MASK","extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseTexture":{"index":0},"specularGlossinessTexture":{"index":1}}}}],
"textures":[{"source":0,"sampler":0},{"source":1}],"samplers":[{"wrapS":33071,"magFilter":9728}],
"images":[{"uri":"chequer.png"},{"uri":"GREY%2Epng"}],
"animations":[{"samplers":[{"input":3,"output":2,"interpolation":"CUBICSPLINE"},{"input":2,"output":0}],
"channels":[{"sampler":0,"target":{"node":0,"path":"weights"}},{"sampler":1,"target":{"node":1,"path":"scale"}}]}])",
                                     corners + "\0\1\2"s);

  std::string packed(meshopt_encodeVertexBufferBound(3, 12), 0);
  packed.resize(
      meshopt_encodeVertexBuffer(reinterpret_cast<uint8_t*>(packed.data()), packed.size(), triangle.data(), 3, 12));
  const std::string meshopt = seed(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
"bufferViews":[{"extensions":{"EXT_meshopt_compression":{"buffer":0,"count":3,"byteStride":12,"mode":"ATTRIBUTES",
"filter":"NONE","byteLength":)" + std::to_string(packed.size()) +
                                       "}}}]",
                                   packed);

  // Draco 2.2, sequential: one face, three points and their indices; then one attribute of three plain floats.
  const std::string draco = seed(R"("nodes":[{"mesh":0}],"bufferViews":[{"buffer":0,"byteLength":200}],
"accessors":[{"componentType":5126,"count":3,"type":"VEC3"}],"meshes":[{"primitives":[{"attributes":{"POSITION":0},
"extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}}}]}])",
                                 "DRACO\2\2\1\0\0\0\1\3\1\0\1\2\1\1\0\11\3\0\0\0"s + corners);
  return {read_fixture("arm.gltf"), read_fixture("set.gltf"), furnished, meshopt, as_file(meshopt), draco};
}

bool read_gltf(std::string_view input) {
  const std::string file = as_file(input);
  if (!file.starts_with("glTF") && !file.starts_with('{')) return false;  // FBX and OBJ have a target of their own.
  const Result<SetModel> set = read_set(write_fixture("input.gltf", file));
  if (!accepted(set)) return false;
  const Source& source = set.value().source;
  const Evaluator evaluator(source);
  for (const Clip& clip : source.clips)
    require(evaluator.pose(&clip, clip.duration / 2).world.size() == source.nodes.size(), "every node is posed");
  return true;
}

const Target gltf_target("gltf", gltf_seeds, read_gltf);

}  // namespace
}  // namespace throng::fuzz
