// A member's surface: its palette, and the light on it.
#define LIGHT view.light
#include "gpu/lighting.glsl"

/// What the member's palette has for a role: see palettes.cpp. Its w is zero if it has nothing.
uvec4 palette_colour(uvec4 look, uvec4 role) {
  return role.x < (look.w & look_palette_mask) ? heap(look.z + role.x) : uvec4(0u);
}

/// The albedo, with the palette's colour for `role` in place of the role's mean.
vec3 recoloured(vec3 albedo, uvec4 look, uint role) {
  uvec4 entry = fetch(figure_texels(), crowd.roles + role);
  uvec4 colour = palette_colour(look, entry);
  float pattern = entry.y != 0u ? luminance(albedo) * uintBitsToFloat(entry.y) : 1.0;
  return colour.w != 0u ? as_floats(colour) * pattern : albedo;
}

void apply_palette_finish(inout Surface surface, uvec4 look, uint role) {
  if (!has_palettes || !has(feature_gloss)) return;
  uint word = palette_colour(look, fetch(figure_texels(), crowd.roles + role)).w;
  vec4 finish = unpackUnorm4x8(word);
  if ((word & 2u) != 0u) surface.roughness = finish.y;
  if ((word & 4u) != 0u) surface.metallic = finish.z;
  surface.emission += surface.albedo * (16.0 * finish.w * finish.w);
}

void apply_finish(inout Surface surface, uint finish) {
  surface.roughness *= float(int(finish & 255u)) / 255.0;
  surface.metallic *= float(int((finish >> 8) & 127u)) / 127.0;
}

Shaded shade_member(Surface surface, vec2 facing, bool unlit, uint eye) {
  // Only scenery is broad enough to show a penumbra, and coarse levels are too small to show a texel.
  uint filtering = finishes(finish_soft_shadows) ? filter_soft : is_skinned ? filter_smooth : filter_plain;
  Shaded shaded = shade(surface, facing, sunlight(surface.position, surface.normal, filtering),
                        normalize(towards_eye(eye, surface.position)));
  return has(feature_gloss) && unlit ? Shaded(fogged(surface.albedo, surface.position), vec2(0.0)) : shaded;
}
