#include "usd/materials.hpp"

#include "base/srgb.hpp"

namespace throng::usd {
namespace {

using exports::Map;

/// `change` takes a pixel's linear colour and its place, from 0 to 1.
Image repainted(Image image, const std::function<vec3(vec3, vec2)>& change) {
  for (size_t i = 0; i < image.rgba.size() / 4; ++i) {
    const std::span pixel = std::span(image.rgba).subspan(4 * i, 3);
    vec3 colour;
    for (int c = 0; c < 3; ++c) colour[c] = from_srgb(static_cast<float>(pixel[c]) / 255);
    const uvec2 place(i % image.width, i / image.width);
    colour = glm::clamp(change(colour, (vec2(place) + 0.5F) / vec2(image.width, image.height)), 0.0F, 1.0F);
    for (int c = 0; c < 3; ++c) pixel[c] = static_cast<uint8_t>(std::lround(255 * to_srgb(colour[c])));
  }
  return image;
}

Prim& add_shader(Prim& material, const std::string& name, std::string_view id) {
  Prim& shader = material.add("Shader", name);
  shader.set("uniform token info:id = \"{}\"", id);
  return shader;
}

/// Returns the shader's path.
std::string add_texture(Prim& material, const std::string& name, Map map, const std::string& file, bool is_colour,
                        vec4 scale, vec4 bias = {}) {
  constexpr std::array wraps{"repeat", "clamp", "mirror", "repeat"};
  Prim& reader = add_shader(material, name + "_st", "UsdPrimvarReader_float2");
  reader.set("string inputs:varname = \"{}\"", map.uses_second_uv() ? "st1" : "st");
  reader.set("float2 outputs:result");
  Prim& texture = add_shader(material, name, "UsdUVTexture");
  texture.set("asset inputs:file = @./{}@", file);
  texture.set("token inputs:sourceColorSpace = \"{}\"", is_colour ? "sRGB" : "raw");
  texture.set("float2 inputs:st.connect = <{}.outputs:result>", reader.path);
  texture.set("token inputs:wrapS = \"{}\"", wraps[map.wraps().x]);
  texture.set("token inputs:wrapT = \"{}\"", wraps[map.wraps().y]);
  texture.set("float4 inputs:scale = {}", text(scale));
  texture.set("float4 inputs:bias = {}", text(bias));
  texture.set("float3 outputs:rgb");
  for (const char channel : {'r', 'g', 'b', 'a'}) texture.set("float outputs:{}", channel);
  return texture.path;
}

}  // namespace

vec3 Outfit::recoloured(vec3 albedo, uint32_t role, const FigureData& figure) const {
  const auto found = colours.find(role);
  if (found == colours.end()) return albedo;
  const float mean = figure.role_luminances[role - 1];
  return std::bit_cast<vec3>(found->second) * (mean > 1e-3F ? kernel::luminance(albedo) / mean : 1);
}

vec3 Outfit::on(vec3 albedo, uint32_t role, const FigureData& figure) const {
  return recoloured(albedo, role, figure) * std::bit_cast<vec3>(tint);
}

std::string Materials::picture(const std::string& key, const std::function<Image()>& make) {
  const auto [entry, is_new] = pictures_.try_emplace(key, fmt::format("{}.{}.png", stem_, pictures_.size()));
  if (is_new) folder_->add(entry->second, exports::encode_png(make()));
  return entry->second;
}

std::string Materials::picture(Map map) {
  return picture(text(map.picture()), [&] { return map.image(*figure_, max_texture_px_); });
}

std::pair<std::string, vec4> Materials::colour_picture(const Paint& paint, const Outfit& outfit) {
  const exports::Finish& finish = paint.finish;
  const vec3 factor = paint.colour;
  const vec4 tint(std::bit_cast<vec3>(outfit.tint), paint.colour.a);
  const auto own = [&] {
    return finish.colour_map ? finish.colour_map.image(*figure_, max_texture_px_) : Image{1, 1, {255, 255, 255, 255}};
  };
  std::string key = fmt::format("{} {}", finish.colour_map.bits, text(factor));
  const auto is_coloured = [&](uint32_t role) { return outfit.colours.contains(role); };
  if (!finish.role_mask || std::ranges::none_of(finish.mask_roles, is_coloured)) {
    if (!is_coloured(paint.role)) return {picture(finish.colour_map), vec4(factor, 1) * tint};
    // One grey picture serves every colour.
    const auto grey = [&] {
      return repainted(own(), [&](vec3 colour, vec2) { return vec3(kernel::luminance(colour * factor)); });
    };
    return {picture(key, grey), vec4(outfit.recoloured(vec3(1), paint.role, *figure_), 1) * tint};
  }
  // A preview surface cannot mix by a mask, so each set of colours has a picture of its own.
  key += fmt::format(" {}", finish.role_mask.bits);
  for (const uint32_t role : {paint.role, finish.mask_roles[0], finish.mask_roles[1], finish.mask_roles[2]})
    key += text(outfit.recoloured(vec3(1), role, *figure_));
  const auto mixed = [&] {
    const Image mask = finish.role_mask.image(*figure_, max_texture_px_);
    const Image white{mask.width, mask.height, std::vector<uint8_t>(mask.rgba.size(), 255)};
    return repainted(finish.colour_map ? own() : white, [&](vec3 colour, vec2 place) {
      const uvec2 at = place * vec2(mask.width, mask.height);
      vec3 result = outfit.recoloured(colour * factor, paint.role, *figure_);
      for (size_t c = 0; c < 3; ++c) {
        if (finish.mask_roles[c] == 0) continue;
        result = glm::mix(result, outfit.recoloured(colour * factor, finish.mask_roles[c], *figure_),
                          static_cast<float>(mask.rgba[4 * (size_t{at.y} * mask.width + at.x) + c]) / 255);
      }
      return result;
    });
  };
  return {picture(key, mixed), tint};
}

void Materials::describe(Prim& material, const Paint& paint, const Outfit& outfit) {
  const exports::Finish& finish = paint.finish;
  Prim& surface = add_shader(material, "surface", "UsdPreviewSurface");
  surface.set("token outputs:surface");
  material.set("token outputs:surface.connect = <{}.outputs:surface>", surface.path);
  const auto connect = [&](std::string_view input, const std::string& shader, std::string_view output) {
    surface.set("{}.connect = <{}.outputs:{}>", input, shader, output);
  };

  const char* shown = finish.unlit ? "color3f inputs:emissiveColor" : "color3f inputs:diffuseColor";
  const vec3 plain = outfit.on(paint.colour, paint.role, *figure_);
  surface.set("{} = {}", shown, text(plain));
  if (paint.cutout || finish.see_through) surface.set("float inputs:opacity = {}", text(paint.colour.a));
  if (paint.cutout && !finish.see_through) surface.set("float inputs:opacityThreshold = {}", text(finish.alpha_cutoff));
  const bool is_masked = finish.role_mask && std::ranges::any_of(finish.mask_roles, [&](uint32_t role) {
                           return outfit.colours.contains(role);
                         });
  if (finish.colour_map || is_masked) {
    const auto [file, scale] = colour_picture(paint, outfit);
    const std::string texture =
        add_texture(material, "colour", finish.colour_map ? finish.colour_map : finish.role_mask, file, true, scale);
    connect(shown, texture, "rgb");
    if (paint.cutout || finish.see_through) connect("float inputs:opacity", texture, "a");
  } else if (!paint.primvar.empty()) {
    Prim& reader = add_shader(material, "colour", "UsdPrimvarReader_float3");
    reader.set("string inputs:varname = \"{}\"", paint.primvar);
    reader.set("float3 inputs:fallback = {}", text(plain));
    reader.set("float3 outputs:result");
    connect(shown, reader.path, "result");
  }
  if (finish.unlit) return surface.set("color3f inputs:diffuseColor = (0,0,0)");

  surface.set("float inputs:roughness = {}", text(finish.roughness));
  surface.set("float inputs:metallic = {}", text(finish.metallic));
  surface.set("color3f inputs:emissiveColor = {}", text(finish.emission));
  const auto add_map = [&](const char* name, Map map, bool is_colour, vec4 scale, vec4 bias = {}) {
    return add_texture(material, name, map, picture(map), is_colour, scale, bias);
  };
  if (finish.emissive_map)
    connect("color3f inputs:emissiveColor", add_map("glow", finish.emissive_map, true, {finish.emission, 1}), "rgb");
  if (finish.metallic_roughness_map) {
    const std::string texture =
        add_map("finish", finish.metallic_roughness_map, false, {1, finish.roughness, finish.metallic, 1});
    connect("float inputs:roughness", texture, "g");
    connect("float inputs:metallic", texture, "b");
  }
  if (finish.normal_map)
    connect("normal3f inputs:normal", add_map("bumps", finish.normal_map, false, {2, 2, 2, 1}, {-1, -1, -1, 0}), "rgb");
  if (const vec4 strength(finish.occlusion_strength); finish.occlusion_map)
    connect("float inputs:occlusion", add_map("shade", finish.occlusion_map, false, strength, 1.0F - strength), "r");
}

}  // namespace throng::usd
