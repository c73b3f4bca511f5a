#include <webp/encode.h>

#include "formats/gltf_file.hpp"

namespace throng::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

class GltfMaterial : public testing::Test, public GltfFile {
 protected:
  GltfMaterial() { set("@/material", "0").set("/materials/0", "{}"); }

  const Material& material(const std::string& json) {
    source = set("/materials/0", json).read().value();
    return source.materials.at(0);
  }
  const Material& specular_glossiness(const std::string& json) {
    return material(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness": )" + json + "}}");
  }
  [[nodiscard]] const Image& image(const std::optional<Texture>& map) const {
    return source.images.at(map.value().image);
  }

  Source source;
  const Image red_and_clear{2, 1, {255, 0, 0, 255, 0, 0, 255, 0}};
};

TEST_F(GltfMaterial, WhatIsLeftUnsaidIsAsTheSpecificationSays) {
  for (const char* index : {"0", "null"}) {
    source = set("@/material", index).read().value();
    const Material& read = source.materials.at(source.meshes[0].primitives[0].material.value());
    EXPECT_EQ(read.base_colour, Colour{});
    EXPECT_EQ(read.metallic, 1);
    EXPECT_EQ(read.roughness, 1);
    EXPECT_EQ(read.emissive, (Colour{0, 0, 0}));
    EXPECT_FALSE(read.alpha_cutoff || read.double_sided || read.unlit);
  }
  set("@/material", "0");
  EXPECT_EQ(material(R"({"alphaMode": "MASK"})").alpha_cutoff, 0.5F);
}

TEST_F(GltfMaterial, EveryFactorAndMapArrives) {
  for (uint8_t grey = 0; grey < 5; ++grey) add_texture(png_of({1, 1, {grey, grey, grey, 255}}));
  set("/textures/0/sampler", "0").set("/samplers", R"([{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}])");
  const Material& read = material(R"({
      "name": "Tunic", "doubleSided": true, "alphaMode": "MASK", "alphaCutoff": 0.25, "emissiveFactor": [1, 0.5, 0],
      "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 0.75], "metallicFactor": 0.5, "roughnessFactor": 0.125,
                               "baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}},
      "normalTexture": {"index": 2, "scale": 2}, "occlusionTexture": {"index": 3, "strength": 0.5, "texCoord": 1},
      "emissiveTexture": {"index": 4},
      "extensions": {"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 4}}})");
  EXPECT_EQ(read.role, "Tunic");
  EXPECT_TRUE(read.double_sided && read.unlit);
  EXPECT_EQ(read.base_colour, (Colour{0.5F, 0.25F, 1, 0.75F}));
  EXPECT_EQ(read.emissive, (Colour{4, 2, 0}));
  EXPECT_THAT((std::array{read.metallic, read.roughness, read.normal_scale, read.occlusion_strength,
                          read.alpha_cutoff.value()}),
              ElementsAre(0.5, 0.125, 2, 0.5, 0.25));
  uint8_t grey = 0;
  for (const auto& map :
       {read.base_colour_map, read.metallic_roughness_map, read.normal_map, read.occlusion_map, read.emissive_map}) {
    EXPECT_EQ(image(map).rgba[0], grey++);
  }
  const Texture& base = read.base_colour_map.value();
  EXPECT_TRUE(base.nearest && base.wrap_u == Wrap::clamp && base.wrap_v == Wrap::mirror);
  EXPECT_EQ(read.occlusion_map.value().uv_set, 1U);
}

TEST_F(GltfMaterial, ATextureTransformScalesThenTurnsThenMoves) {
  add_texture(png_of(red_and_clear));
  // The extension's own example: the image's lower left quarter, turned a quarter clockwise.
  const Material& read = material(R"({"normalTexture": {"index": 0, "extensions": {"KHR_texture_transform":
      {"offset": [0, 1], "rotation": 1.57079632679, "scale": [0.5, 0.5], "texCoord": 1}}}})");
  EXPECT_THAT(read.normal_map.value().transform, Pointwise(FloatNear(1e-6F), {0.0F, 0.5F, 0.0F, -0.5F, 0.0F, 1.0F}));
  EXPECT_EQ(read.normal_map.value().uv_set, 1U);
}

TEST_F(GltfMaterial, AnySetOfTextureCoordinatesCanBeUsed) {
  add_texture(png_of(red_and_clear));
  set("@/attributes/TEXCOORD_3", add("VEC2", {3, 3, 3, 3, 3, 3}));
  const uint32_t set = material(R"({"normalTexture": {"index": 0, "texCoord": 3}})").normal_map.value().uv_set;
  EXPECT_EQ(source.meshes[0].primitives[0].uvs.at(set).at(0), (Vec2{3, 3}));
}

TEST_F(GltfMaterial, WebpIsRead) {
  const Image opaque{2, 1, {255, 0, 0, 255, 1, 2, 3, 255}};
  uint8_t* encoded = nullptr;
  const size_t size = WebPEncodeLosslessRGBA(opaque.rgba.data(), 2, 1, 8, &encoded);
  add_texture(std::string(encoded, encoded + size));
  WebPFree(encoded);
  set("/textures/0", R"({"extensions": {"EXT_texture_webp": {"source": 0}}})");
  set("/extensionsRequired", R"(["EXT_texture_webp"])");
  EXPECT_EQ(image(material(R"({"normalTexture": {"index": 0}})").normal_map), opaque);
}

TEST_F(GltfMaterial, AMissingRemoteOrDamagedTextureIsAWarningAndLeavesNoGlow) {
  write_text(folder / "cut.png", png_of(red_and_clear).substr(0, 45));
  set("/textures/0/source", "0");
  for (const std::string uri : {"gone.png", "http://textures.invalid/a.png", "cut.png"}) {
    set("/images/0/uri", '"' + uri + '"');
    EXPECT_EQ(material(R"({"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1]})").emissive,
              (Colour{0, 0, 0}));
    EXPECT_THAT(source.warnings, ElementsAre(HasSubstr(uri)));
  }
}

TEST_F(GltfMaterial, BlendingKeepsItsAlphaUnlessThatIsOneAllOver) {
  add_texture(png_of({2, 1, {9, 9, 9, 255, 9, 9, 9, 200}}));
  EXPECT_TRUE(
      material(R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})").see_through);
  const Material& veil =
      material(R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.1]}})");
  EXPECT_TRUE(veil.see_through);
  EXPECT_EQ(veil.base_colour.a, 0.1F);
  EXPECT_THAT(source.warnings, IsEmpty());
  EXPECT_FALSE(material(R"({"alphaMode": "BLEND"})").see_through);
}

TEST_F(GltfMaterial, SpecularGlossinessFactorsConvertBackToWhatTheyCameFrom) {
  // Base colour b and metalness m reflect 0.04 (1 - m) + b m, and scatter 0.96 b (1 - m) of what is left.
  for (const float metallic : {0.0F, 0.5F, 1.0F}) {
    const float specular = 0.04F * (1 - metallic) + 0.6F * metallic;
    const auto grey = [](float v) { return std::to_string(v) + "," + std::to_string(v) + "," + std::to_string(v); };
    const Material& read = specular_glossiness(R"({"glossinessFactor": 0.75, "specularFactor": [)" + grey(specular) +
                                               R"(], "diffuseFactor": [)" +
                                               grey(0.96F * 0.6F * (1 - metallic) / (1 - specular)) + ", 1]}");
    EXPECT_NEAR(read.metallic, metallic, 1e-3);
    EXPECT_NEAR(read.base_colour.g, 0.6, 1e-3);
    EXPECT_EQ(read.roughness, 0.25F);
  }
}

TEST_F(GltfMaterial, SpecularGlossinessMapsConvertTexelByTexel) {
  // Matt red plastic, whose specular of 0.04 is 56 in sRGB, beside polished gold.
  add_texture(png_of({2, 1, {200, 0, 0, 255, 0, 0, 0, 255}}));
  add_texture(png_of({2, 1, {56, 56, 56, 55, 255, 226, 155, 255}}));
  const Material& read =
      specular_glossiness(R"({"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}})");
  EXPECT_THAT(image(read.base_colour_map).rgba, ElementsAre(200, 0, 0, 255, 255, 226, 155, 255));
  EXPECT_THAT(image(read.metallic_roughness_map).rgba, ElementsAre(255, 200, 0, 255, 255, 0, 255, 255));
  EXPECT_EQ(source.images.size(), 2U);
}

TEST_F(GltfMaterial, OnlyTheFirstNamesBecomeRoles) {
  for (int i = 0; i < 300; ++i) {
    const std::string index = std::to_string(i);
    set("/materials/" + index + "/name", '"' + std::to_string(i % 290) + '"');
    set("/meshes/0/primitives/" + index, R"({"attributes": {"POSITION": 0}, "material": )" + index + "}");
  }
  source = read().value();
  EXPECT_EQ(source.materials[254].role, "254");
  EXPECT_EQ(source.materials[255].role, "");
  EXPECT_EQ(source.materials[295].role, "5");
}

class GltfVariants : public GltfMaterial {
 protected:
  GltfVariants() {
    for (uint8_t grey = 0; grey < 3; ++grey) add_texture(png_of({1, 1, {grey, grey, grey, 255}}));
    set("/extensionsUsed", R"(["KHR_materials_variants"])");
    set("/extensions", R"({"KHR_materials_variants": {"variants": [{"name": "red"}, {"name": "blue"}]}})");
    set("/materials", R"([{"name": "Tunic", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
                          {"pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}},
                          {"pbrMetallicRoughness": {"baseColorTexture": {"index": 2}}}])");
    map(R"([{"material": 2, "variants": [0]}, {"material": 0, "variants": [1]}])");
  }
  void map(const std::string& mappings) {
    set("@/extensions", R"({"KHR_materials_variants": {"mappings": )" + mappings + "}}");
  }
};

TEST_F(GltfVariants, SwapImagesOnlyOnThePrimitivesThatTheyMap) {
  set("/meshes/0/primitives/1", R"({"attributes": {"POSITION": 0}, "material": 0})");
  source = read().value();
  EXPECT_THAT(source.warnings, IsEmpty());
  ASSERT_EQ(source.variants.size(), 2U);
  EXPECT_EQ(source.variants[0].name, "red");
  ASSERT_EQ(source.variants[0].swaps.size(), 1U);
  const ImageSwap swap = source.variants[0].swaps[0];
  EXPECT_EQ(source.images.at(swap.image).rgba[0], 2);
  EXPECT_EQ(swap.material, source.meshes[0].primitives[0].material);
  EXPECT_THAT(source.variants[1].swaps, IsEmpty());

  const uint32_t unmapped = source.meshes[0].primitives[1].material.value();
  EXPECT_NE(unmapped, swap.material);
  EXPECT_EQ(source.materials[unmapped].role, "Tunic");
  EXPECT_EQ(image(source.materials[unmapped].base_colour_map).rgba[0], 0);
}

TEST_F(GltfVariants, AColourIsTakenAndAMapThatDoesNotFitIsLeftOutWithAWarning) {
  set("/materials/2", R"({"normalTexture": {"index": 1},
      "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "baseColorTexture": {"index": 2, "texCoord": 1}}})");
  set("/extensions/KHR_materials_variants/variants/1/name", R"("default")");
  source = read().value();
  EXPECT_THAT(source.variants[0].swaps, IsEmpty());
  EXPECT_EQ(source.variants[0].factors.at(0).base_colour, (Colour{1, 0, 0}));
  EXPECT_THAT(source.warnings, ElementsAre(HasSubstr("renamed \"default 2\""), HasSubstr("keeps its colour map"),
                                           HasSubstr("lack of a normal map")));
}

TEST_F(GltfVariants, AWrongMappingIsNamed) {
  map(R"([{"material": 1, "variants": [2]}])");
  EXPECT_TRUE(fails_with(read(), ErrorCode::bad_file, "mappings[0].variants[0]"));
  map(R"([{"material": 1, "variants": [0]}, {"material": 2, "variants": [0]}])");
  EXPECT_TRUE(fails_with(read(), ErrorCode::bad_file, "variant 0 has another material already"));
}

}  // namespace
}  // namespace throng::test
