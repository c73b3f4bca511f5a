#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/core.h>
#include <meshoptimizer.h>

#include "formats/gltf_file.hpp"
#include "formats/posing.hpp"

namespace throng::test {
namespace {

using testing::FloatNear;
using testing::Pointwise;

class GltfCompression : public testing::Test, public GltfFile {
 protected:
  /// As gltfpack writes it: the view lies in a buffer that has no data.
  void pack_view(const std::string& view, const std::vector<uint8_t>& packed, size_t count, size_t stride,
                 const char* mode, const char* filter) {
    const size_t offset = buffer().size();
    add_view(bytes_of(packed));
    set("/extensionsRequired", R"(["EXT_meshopt_compression"])").set("/buffers/1/byteLength", "1000");
    set("/bufferViews/" + view,
        fmt::format(R"({{"buffer": 1, "byteLength": {}, "extensions": {{"EXT_meshopt_compression":
        {{"buffer": 0, "byteOffset": {}, "byteLength": {}, "count": {}, "byteStride": {}, "mode": "{}", "filter": "{}"}}}}}})",
                    count * stride, offset, packed.size(), count, stride, mode, filter));
  }

  /// Returns the index of an accessor of `type`, whose rows are four `T`s before they are packed.
  template <typename T>
  std::string add_filtered(const char* type, const std::vector<float>& values, const char* filter,
                           void (*encode)(void*, size_t, size_t, int, const float*), int bits) {
    const size_t count = values.size() / 4;
    std::vector<T> rows(values.size());
    encode(rows.data(), count, 4 * sizeof(T), bits, values.data());
    std::vector<uint8_t> packed(meshopt_encodeVertexBufferBound(count, 4 * sizeof(T)));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), rows.data(), count, 4 * sizeof(T)));

    std::string accessor = add("VEC4", rows, std::is_integral_v<T>);
    const std::string view = add_view("");
    pack_view(view, packed, count, 4 * sizeof(T), "ATTRIBUTES", filter);
    set("/bufferViews/" + view + "/byteStride", std::to_string(4 * sizeof(T)));
    set("/accessors/" + accessor + "/bufferView", view)
        .set("/accessors/" + accessor + "/type", fmt::format("\"{}\"", type));
    return accessor;
  }
};

TEST_F(GltfCompression, MeshoptAttributesComeThroughEachFilter) {
  set("@/attributes/POSITION", add_filtered<float>("VEC3", {0, 0, 0, 0, 1.5F, 0, 0, 0, 0, -2, 7, 0}, "EXPONENTIAL",
                                                   meshopt_encodeFilterExp, 16));
  set("@/attributes/NORMAL", add_filtered<int16_t>("VEC3", {0, 0, 1, 0, 0.6F, 0, -0.8F, 0, 0, 1, 0, 0}, "OCTAHEDRAL",
                                                   meshopt_encodeFilterOct, 16));
  animate(0, "rotation", {0},
          add_filtered<int16_t>("VEC4", {0, 0.6F, 0, 0.8F}, "QUATERNION", meshopt_encodeFilterQuat, 16));

  const Source source = read().value();
  EXPECT_TRUE(same_points(posed_corners(source), {{0, 0, 0}, {1.5F, 0, 0}, {0, -2, 7}}));
  EXPECT_TRUE(same_points({to_glm(source.meshes[0].primitives[0].normals.at(1))}, {{0.6F, 0, -0.8F}}, 1e-3F));
  EXPECT_THAT(source.clips.at(0).channels.at(0).values, Pointwise(FloatNear(1e-3F), {0.0F, 0.6F, 0.0F, 0.8F}));
}

TEST_F(GltfCompression, MeshoptIndicesComeThroughBothCodecsAndBadClaimsAreRefused) {
  const std::vector<uint32_t> indices{0, 2, 1};
  set("@/indices", add<uint16_t>("SCALAR", {0, 0, 0}));
  for (const auto& [mode, encode] : {std::pair<const char*, size_t (*)(uint8_t*, size_t, const uint32_t*, size_t)>{
                                         "TRIANGLES", meshopt_encodeIndexBuffer},
                                     {"INDICES", meshopt_encodeIndexSequence}}) {
    std::vector<uint8_t> packed(100);
    packed.resize(encode(packed.data(), packed.size(), indices.data(), indices.size()));
    pack_view("1", packed, 3, 2, mode, "NONE");
    EXPECT_EQ(read().value().meshes[0].primitives[0].indices, indices) << mode;
    pack_view("1", packed, 3'000'000'000, 2, mode, "NONE");
    EXPECT_TRUE(fails_with(read(), ErrorCode::bad_file, "cannot hold 3000000000 elements"));
    pack_view("1", packed, 3, 3, mode, "NONE");
    EXPECT_TRUE(fails_with(read(), ErrorCode::bad_file, "is not a mode for 3 elements of 3 bytes"));
    packed[0] = 0;
    pack_view("1", packed, 3, 2, mode, "NONE");
    EXPECT_TRUE(fails_with(read(), ErrorCode::bad_file,
                           "bufferViews[1].extensions.EXT_meshopt_compression: its data is damaged"));
  }
}

TEST_F(GltfCompression, DracoGivesFloatsAndNormalisedIntegers) {
  const std::vector<vec3> corners{{0, 0, 0}, {4, 0, 0}, {0, 0, 5}};
  const std::array<uint8_t, 4> colour{255, 51, 0, 255};
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  builder.SetAttributeValuesForFace(builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32),
                                    draco::FaceIndex(0), corners.data(), &corners[1], &corners[2]);
  builder.SetPerFaceAttributeValueForFace(builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8),
                                          draco::FaceIndex(0), colour.data());
  draco::Encoder encoder;
  encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());

  set("/accessors", R"([{"componentType": 5126, "count": 3, "type": "VEC3"},
                        {"componentType": 5121, "normalized": true, "count": 3, "type": "VEC4"}])");
  set("@/attributes/COLOR_0", "1").set("/extensionsRequired", R"(["KHR_draco_mesh_compression"])");
  const std::string extension = "@/extensions/KHR_draco_mesh_compression";
  set(extension + "/attributes", R"({"POSITION": 0, "COLOR_0": 1})");
  set(extension + "/bufferView", add_view({packed.data(), packed.size()}));
  const Source source = read().value();
  EXPECT_TRUE(same_points(posed_corners(source), corners));
  EXPECT_EQ(source.meshes[0].primitives[0].colours.at(2), (Colour{1, 0.2F, 0, 1}));

  set(extension + "/attributes/COLOR_0", "5");
  EXPECT_TRUE(fails_with(read(), ErrorCode::bad_file, "has no attribute 5"));
  set(extension + "/bufferView", add_view({packed.data(), packed.size() / 2}));
  EXPECT_TRUE(fails_with(read(), ErrorCode::bad_file, "KHR_draco_mesh_compression: its data is damaged"));
}

}  // namespace
}  // namespace throng::test
