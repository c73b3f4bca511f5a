// glTF's materials, on squares that face the eye.
#include "stage/scene.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;
using Texel = std::array<uint8_t, 4>;

constexpr Texel white{255, 255, 255, 255};
constexpr Texel black{0, 0, 0, 255};
constexpr Texel red{255, 0, 0, 255};
constexpr Texel green{0, 255, 0, 255};
constexpr Texel blue{0, 0, 255, 255};
/// Every matt surface then shows its own colour.
constexpr Lighting even_light{.sun = {0, 0, 0}, .sky = {}, .ground = {}};
/// What glTF's dielectrics reflect on top of their colour.
constexpr float sheen = 0.04F;

/// 16 x 16 texels: top left, top right, bottom left and bottom right.
Image quarters(const std::array<Texel, 4>& texels) {
  Image image{16, 16};
  for (int i = 0; i < 256; ++i) {
    const Texel& texel = texels[i / 128 * 2 + i % 16 / 8];
    image.rgba.insert(image.rgba.end(), texel.begin(), texel.end());
  }
  return image;
}

/// From -1 to 1 in x and y, facing +Z. Its first coordinates run from 0 to 1, and its second ones the other way.
Source square(const Material& material, const std::vector<Image>& images = {}) {
  Source source = source_of({{.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                              .uvs = {{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}, {{1, 0}, {0, 0}, {0, 1}, {1, 1}}}},
                              .indices = {0, 1, 2, 0, 2, 3},
                              .material = 0}});
  source.materials = {material};
  source.images = images;
  return source;
}

/// The square fills its 64 x 64 pixels.
Shot head_on(Output output = Output::colour, const Lighting& lighting = even_light) {
  return {.sight = {.eye = {0, 0, 5}, .target = dvec3(0), .flat_height = 2},
          .view = {64, 64},
          .output = output,
          .lighting = lighting};
}

testing::AssertionResult has_quarters(const Picture& picture, const std::array<vec3, 4>& expected,
                                      float tolerance = 0.01F) {
  for (uint32_t i = 0; i < 4; ++i) {
    auto result = is_near(picture.at(16 + i % 2 * 32, 16 + i / 2 * 32).value, expected[i], tolerance);
    if (!result) return result << ", in quarter " << i;
  }
  return testing::AssertionSuccess();
}

class Materials : public Scene {
 protected:
  CrowdId show(const Source& source, const Transform& transform = {}) {
    remove_crowds();
    return add(Baked(source), {transform}, full_detail);
  }
};

TEST_F(Materials, ATextureLiesTheRightWayUpAndIsDecodedFromSrgb) {
  show(square({.base_colour = {1, 0.5F, 1}, .base_colour_map = Texture{}},
              {quarters({red, green, blue, {128, 188, 64, 255}})}));
  EXPECT_TRUE(has_quarters(host.draw(head_on()), {{{1, 0, 0}, {0, 0.5, 0}, {0, 0, 1}, {0.216, 0.251, 0.051}}}, 0.005F));
}

TEST_F(Materials, AFarTextureShowsItsMeanInLinearLight) {
  Image checks{64, 64};
  for (int i = 0; i < 64 * 64; ++i) {
    const Texel& texel = (i + i / 64) % 2 == 0 ? white : black;
    checks.rgba.insert(checks.rgba.end(), texel.begin(), texel.end());
  }
  show(square({.base_colour_map = Texture{}}, {checks}), {.scale = {0.17F, 0.17F, 1}});
  const Picture picture = host.draw(head_on());
  for (uint32_t x = 28; x < 36; ++x) EXPECT_TRUE(is_near(picture.at(x, 31).value, vec3(0.5F), 0.01F));
}

TEST_F(Materials, VertexColoursBlendInLinearLight) {
  Source source = square({.base_colour = {1, 1, 0.5F}});
  source.meshes[0].primitives[0].colours = {{1, 0, 1}, {0, 1, 1}, {0, 1, 1}, {1, 0, 1}};
  show(source);
  const Picture picture = host.draw(head_on());
  for (const uint32_t x : {0, 20, 63}) {
    const float across = (static_cast<float>(x) + 0.5F) / 64;
    EXPECT_TRUE(is_near(picture.at(x, 9).value, {1 - across, across, 0.5F}, 0.005F));
  }
}

TEST_F(Materials, AnUnlitOneIgnoresTheLight) {
  show(square({.base_colour = {0.2F, 0.4F, 0.8F}, .unlit = true}));
  EXPECT_TRUE(is_near(host.draw(head_on(Output::colour, {})).at(9, 9).value, {0.2F, 0.4F, 0.8F}, 0.004F));
}

TEST_F(Materials, AnEmissiveMapGlowsInTheDarkAndMayUseTheSecondCoordinates) {
  show(square({.emissive = {2, 1, 0.5F}, .base_colour_map = Texture{}, .emissive_map = Texture{.uv_set = 1}},
              {quarters({red, green, blue, black})}));
  const Lighting dark{.sun = {0, 0, 0}, .sky = {0, 0, 0}, .ground = {0, 0, 0}};
  EXPECT_TRUE(has_quarters(host.draw(head_on(Output::colour, dark)), {{{0, 0, 0}, {0, 0, 0.5}, {0, 1, 0}, {2, 0, 0}}}));
  EXPECT_TRUE(has_quarters(host.draw(head_on()), {{{1, 0, 0}, {0, 1, 0.5}, {0, 1, 1}, {2, 0, 0}}}, 1.2F * sheen));
}

TEST_F(Materials, AnOcclusionMapDimsAmbientLightAndNotTheSun) {
  show(square({.occlusion_strength = 0.8F, .occlusion_map = Texture{}},
              {quarters({red, black, {128, 0, 0, 255}, green})}));
  EXPECT_TRUE(has_quarters(host.draw(head_on()), {vec3(1), vec3(0.2F), vec3(0.6F), vec3(0.2F)}, 1.2F * sheen));
  const Lighting sun_alone{{0, 0, -1}, {}, {0, 0, 0}, {0, 0, 0}};
  EXPECT_TRUE(
      has_quarters(host.draw(head_on(Output::colour, sun_alone)), {vec3(1), vec3(1), vec3(1), vec3(1)}, 1.2F * sheen));
}

TEST_F(Materials, RoughnessIsInGreenAndMetalnessInBlue) {
  const Texel smooth_metal{0, 128, 255, 255};
  const Texel rough_metal{0, 255, 255, 255};
  show(square({.base_colour = {0.8F, 0.4F, 0}, .metallic = 1, .metallic_roughness_map = Texture{}},
              {quarters({green, {0, 128, 0, 255}, rough_metal, smooth_metal})}));
  // With the sun behind the eye, glTF's specular term comes to F0 / (4 roughness^4), times what faces the sun gets.
  const vec3 base(0.8F, 0.4F, 0);
  const auto highlight = [](vec3 reflectance, float roughness) {
    return reflectance / (4 * std::pow(roughness, 4.0F));
  };
  const Picture picture = host.draw(head_on(Output::colour, {{0, 0, -1}, {}, {0, 0, 0}, {0, 0, 0}}));
  EXPECT_TRUE(has_quarters(picture,
                           {base + highlight(vec3(sheen), 1), base + highlight(vec3(sheen), 0.502F), highlight(base, 1),
                            highlight(base, 0.502F)},
                           0.08F));
}

TEST_F(Materials, ANormalMapFollowsThePoseAndTheMemberWithinTwoDegrees) {
  Source source =
      square({.normal_map = Texture{}},
             {quarters({{{204, 128, 230, 255}, {128, 204, 230, 255}, {51, 128, 230, 255}, {128, 128, 255, 255}}})});
  source.clips = {{"tilt", 1, {turning(0, 1, {1, 0, 0}, {0, 40})}}};
  const mat3 pose = glm::mat3_cast(to_glm(turn({1, 0, 0}, 20)));
  const CrowdId crowd = show(source);
  for (const bool y_up : {false, true}) {
    for (const Transform& transform :
         {Transform{}, Transform{.rotation = turn({0, 0, 1}, 90)}, Transform{.scale = {-1, 1, 1}}}) {
      stage.place(crowd, 0, {&transform, 1}).value();
      Shot shot = head_on(Output::normal);
      shot.now = 0.5s;
      shot.sight.y_up = y_up;
      const Picture picture = host.draw(shot);
      const mat3 placed = mat3(to_matrix(transform)) * pose;
      const std::array<vec3, 4> bumps{{{0.6, 0, 0.8}, {0, 0.6, 0.8}, {-0.6, 0, 0.8}, {0, 0, 1}}};
      for (int i = 0; i < 4; ++i) {
        const vec3 place = placed * vec3(i % 2 == 0 ? -0.5 : 0.5, i < 2 ? 0.5 : -0.5, 0);
        const uvec2 pixel(32 + 32 * place.x, 32 - 32 * place.y);
        EXPECT_LT(glm::distance(vec3(picture.at(pixel.x, pixel.y).value), placed * bumps[i]), glm::radians(2.0F)) << i;
      }
    }
  }
}

TEST_F(Materials, AnAlphaMaskCutsEveryOutputAndTheShadow) {
  show(square({.alpha_cutoff = 0.5F, .base_colour_map = Texture{}},
              {quarters({white, {255, 255, 255, 100}, {255, 255, 255, 0}, {255, 255, 255, 160}})}));
  for (const Output output : {Output::colour, Output::depth, Output::id, Output::normal}) {
    const Picture picture = host.draw(head_on(output));
    EXPECT_NEAR(picture.coverage(), 2048, 200);
    EXPECT_EQ(picture.at(16, 16).value.a + picture.at(48, 48).value.a, 2);
  }
  // Seen from between the square and a wall that its shadow falls on.
  add(block(), {{.position = {0, 0, -3}, .scale = {4, 4, 1}}}, {.error_px = 0, .shadows = Shadows::none});
  Shot shot = head_on(Output::colour, {{0, 0, -1}, {}, {0, 0, 0}, {0, 0, 0}});
  shot.sight.near_plane = 6;
  shot.sun_map = SunMap{};
  EXPECT_TRUE(has_quarters(host.draw(shot), {vec3(0), vec3(1), vec3(1), vec3(0)}));
}

TEST_F(Materials, OnlyADoubleSidedOneHasABackWhichFacesTheEye) {
  for (const bool double_sided : {false, true}) {
    const CrowdId crowd = show(square({.double_sided = double_sided}));
    for (const Transform& away : {Transform{.rotation = yaw(3.14159F)}, Transform{.scale = {1, 1, -1}}}) {
      stage.place(crowd, 0, {&away, 1}).value();
      EXPECT_TRUE(is_near(host.draw(head_on(Output::normal)).at(9, 9).value, {0, 0, double_sided}, 0.01F));
    }
  }
}

TEST_F(Materials, EachWrapsItsOwnWayAloneOrInOneFigure) {
  const auto wrapping = [](Wrap wrap) {
    return Material{.base_colour_map =
                        Texture{.transform = {4, 0, -2, 0, 0, 0.25F}, .wrap_u = wrap, .wrap_v = Wrap::clamp}};
  };
  const std::array wraps{Wrap::repeat, Wrap::clamp, Wrap::mirror};
  // u runs from -2 to 2, and the left half of the image is red.
  const std::array<std::string_view, 3> expected{"rgrgrgrg", "rrrrrggg", "rggrrggr"};
  for (const bool mixed : {false, true}) {
    for (size_t i = 0; i < wraps.size(); ++i) {
      Source source = square(wrapping(wraps[i]), {quarters({red, green, blue, blue})});
      if (mixed) {
        source.materials.push_back(wrapping(wraps[(i + 1) % 3]));
        source.meshes.push_back(source.meshes[0]);
        source.meshes[1].primitives[0].material = 1;
        source.nodes.push_back({.rest = {.position = {0, 0, -1}}, .mesh = 1});
      }
      show(source);
      const Picture picture = host.draw(head_on());
      for (uint32_t k = 0; k < 8; ++k)
        EXPECT_TRUE(
            is_near(picture.at(8 * k + 4, 30).value, expected[i][k] == 'r' ? vec3(1, 0, 0) : vec3(0, 1, 0), 0.02F))
            << i << k << mixed;
    }
  }
}

TEST_F(Materials, APaletteColoursARoleAndTheRolesOfAMask) {
  const CrowdId crowd = show(square({.base_colour = {0.5F, 0.5F, 0.5F},
                                     .role = "cloth",
                                     .role_mask = Texture{},
                                     .mask_roles = {"badge", "trim", "belt"}},
                                    {quarters({black, red, green, blue})}));
  const vec3 own(0.5F);
  const std::array<RoleColour, 4> colours{
      {{"absent", {}}, {"badge", {1, 0, 0}}, {"belt", {0, 0.25F, 1}}, {"cloth", {0, 0.75F, 0}}}};
  const PaletteId palette = stage.add_palette(colours).value();
  EXPECT_TRUE(has_quarters(host.draw(head_on()), {own, own, own, own}));
  stage.dress(crowd, 0, std::array{Look{{1, 1, 0.5F}, palette}}).value();
  EXPECT_TRUE(has_quarters(host.draw(head_on()), {{{0, 0.75, 0}, {1, 0, 0}, {0.5, 0.5, 0.25}, {0, 0.25, 0.5}}}));
  stage.dress(crowd, 0, std::array{Look{}}).value();
  EXPECT_TRUE(has_quarters(host.draw(head_on()), {own, own, own, own}));
}

TEST_F(Materials, EachMemberWearsItsOwnVariantAsAMeshAndAsPoints) {
  Source source =
      square({.base_colour_map = Texture{}}, {quarters({red, red, red, red}), quarters({blue, blue, blue, blue})});
  source.variants = {{"blue", {{.image = 1}}}};
  const CrowdId crowd = add(Baked(source), {{{-8, 0, 0}}, {{8, 0, 0}}});
  stage.dress(crowd, 1, std::array{Look{.variant = "blue"}}).value();
  EXPECT_TRUE(fails_with(stage.dress(crowd, 0, std::array{Look{.variant = 2}}), ErrorCode::not_found, "variant 2"));
  Shot shot = head_on();
  shot.sight.flat_height = 32;
  for (const float error_px : {0.0F, 4.0F}) {
    const Picture picture = draw_with(crowd, {.error_px = error_px}, shot);
    EXPECT_EQ(picture.counts().bands[2].members, error_px > 0 ? 2 : 0);
    EXPECT_TRUE(is_near(picture.at(16, 32).value, {1, 0, 0}, 0.05F));
    EXPECT_TRUE(is_near(picture.at(48, 32).value, {0, 0, 1}, 0.05F));
  }
}

TEST_F(Materials, GlassTintsWhatIsBehindItAndHidesNothing) {
  const CrowdId behind = show(square({.base_colour = {1, 0.5F, 1}}));
  add(Baked(square({.base_colour = {0.5F, 1, 0.25F}})), {{.position = {0, 0, 1}}}, {.glass = true});
  EXPECT_TRUE(is_near(host.draw(head_on()).at(32, 32).value, {0.5F, 0.5F, 0.25F}, 0.01F));
  EXPECT_EQ(stage.member_with_id(host.draw(head_on(Output::id)).at(32, 32).id), Member{behind});
}

vec3 mean_of(const Picture& picture) {
  vec3 sum(0);
  for (uint32_t i = 0; i < 64 * 64; ++i) sum += vec3(picture.at(i % 64, i / 64).value);
  return sum / (64.0F * 64);
}

TEST_F(Materials, VeilsLetThroughTheProductOfWhatEachDoesInAnyOrder) {
  for (const float alpha : {0.0F, 0.1F, 0.5F, 1.0F}) {
    Source source = square({.base_colour = {1, 0, 0}});
    source.materials.push_back({.base_colour = {0, 0, 1, alpha}, .see_through = true});
    for (const float z : {0.5F, 0.2F}) {
      Primitive veil = source.meshes[0].primitives[0];
      veil.material = 1;
      for (Vec3& position : veil.positions) position.z = z;
      source.meshes[0].primitives.push_back(veil);
    }
    show(source);
    Shot shot = head_on();
    shot.view.samples = 4;
    const float behind = (1 - alpha) * (1 - alpha);
    EXPECT_TRUE(is_near(mean_of(host.draw(shot)), {behind, 0, 1 - behind}, 0.015F)) << alpha;
  }
}

TEST_F(Materials, AVeilKeepsItsDensityInDepthAndAsPoints) {
  const Source veil = square({.base_colour = {1, 1, 1, 0.3F}, .double_sided = true, .see_through = true});
  show(veil);
  EXPECT_NEAR(host.draw(head_on(Output::depth)).coverage(), 0.3 * 4096, 40);

  std::vector<Transform> places;
  for (int i = 0; i < 1024; ++i)
    places.push_back({.position = {static_cast<float>(i % 32) * 4.1F - 64, static_cast<float>(i >> 5) * 4.1F - 64, 0}});
  Shot shot = head_on();
  shot.sight.flat_height = 136;
  shot.view = {128, 128};
  const auto covered_by = [&](const Source& source) {
    remove_crowds();
    add(Baked(source), places, {.error_px = 4});
    return host.draw(shot).coverage();
  };
  EXPECT_NEAR(covered_by(veil) / covered_by(square({.double_sided = true})), 0.3, 0.05);
}

TEST_F(Materials, AModelsOwnTangentsSteerItsNormalMapThroughAnyPose) {
  Source source = square({.normal_map = Texture{}}, {{1, 1, {204, 166, 223, 255}}});
  Primitive& primitive = source.meshes[0].primitives[0];
  primitive.normals.assign(4, {0, 0, 1});
  primitive.tangents.assign(4, {{0, 1, 0}, -1});
  source.clips = {{"tilt", 1, {turning(0, 1, {1, 0, 0}, {0, 40})}}};
  for (const Transform& transform : {Transform{}, Transform{.scale = {-1, 1, 1}}}) {
    show(source, transform);
    Shot shot = head_on(Output::normal);
    shot.now = 0.5s;
    const vec3 expected =
        mat3(to_matrix(transform)) * (to_glm(turn({1, 0, 0}, 20)) * glm::normalize(vec3(0.3, 0.6, 0.75)));
    EXPECT_TRUE(is_near(host.draw(shot).at(30, 30).value, expected, 0.02F));
  }
}

TEST_F(Materials, ImagesOfFiveSizesEachShowWhetherCompressedOrNot) {
  const std::array<Texel, 5> colours{red, green, blue, white, {255, 255, 0, 255}};
  Source source = square({.base_colour_map = Texture{}});
  for (uint32_t i = 0; i < colours.size(); ++i) {
    Image& image = source.images.emplace_back(Image{64U >> i, 3 + i});
    for (uint32_t pixel = 0; pixel < image.width * image.height; ++pixel)
      image.rgba.insert(image.rgba.end(), colours.at(i).begin(), colours.at(i).end());
    if (i > 0) source.variants.push_back({std::to_string(i), {{0, i}}});
  }
  source.variants.push_back({"dim", {}, {{0, {0.25F, 1, 1}}}});
  for (const bool compressed : {false, true}) {
    remove_crowds();
    const CrowdId crowd = add(Baked(source, {.compress_textures = compressed}), {Transform{}}, full_detail);
    for (uint32_t i = 0; i <= colours.size(); ++i) {
      stage.dress(crowd, 0, std::array{Look{.variant = i}}).value();
      const vec3 expected =
          i < colours.size() ? vec3(colours.at(i)[0], colours.at(i)[1], colours.at(i)[2]) / 255.0F : vec3(0.25, 0, 0);
      EXPECT_TRUE(is_near(host.draw(head_on()).at(30, 30).value, expected, 0.01F)) << i;
    }
  }
}

}  // namespace
}  // namespace throng::test
