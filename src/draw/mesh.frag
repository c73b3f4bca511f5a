#version 460
// Evaluates a figure's material.
#extension GL_EXT_multiview : require
#include "gpu/bindings.glsl"

#include "store/crowd.glsl"

#include "draw/view.glsl"

#include "draw/output.glsl"
#define VARYING in
#include "draw/mesh_varyings.glsl"

layout(binding = SLOT_TEXTURE) uniform sampler2DArray maps;

vec2 uv_of(uint map) {
  return has(feature_second_uv) && (map & map_second_uv) != 0u ? second_uv : vec2(normal_and_u.w, colour_and_v.w);
}

float wrapped(float t, uint wrap, float margin) {
  if (wrap == wrap_mirror) t = 1.0 - abs(mod(t, 2.0) - 1.0);
  return wrap == 0u ? t : clamp(t, margin, 1.0 - margin);
}

/// Always samples, so that derivatives stay defined where materials differ within a draw.
vec4 sample_map(uint map, vec4 absent) {
  vec2 uv = uv_of(map);
  if (has(feature_mixed_wrap)) {
    vec2 margin = 0.5 / vec2(textureSize(maps, 0).xy);
    uv = vec2(wrapped(uv.x, (map >> map_wrap_u_shift) & 3u, margin.x),
              wrapped(uv.y, (map >> map_wrap_v_shift) & 3u, margin.y));
  }
  vec4 texel = texture(maps, vec3(uv, float(int(map & map_layer_mask))));
  return (map & map_present) != 0u ? texel : absent;
}

/// One array holds both colours and data, so colours are decoded here. A cubic is within 0.002 of the sRGB curve.
vec3 decoded(vec3 srgb) {
  return srgb * (srgb * (srgb * 0.2985 + 0.6857) + 0.0158);
}

/// The tangents come from how the coordinates change across the screen, so they follow any pose and need no storage.
vec3 bumped(vec3 normal, vec3 position, uint map, float scale) {
  vec3 bump = (2.0 * sample_map(map, vec4(0.5, 0.5, 1.0, 0.0)).xyz - 1.0) * vec3(scale, scale, 1.0);
  vec2 uv_x = dFdx(uv_of(map));
  vec2 uv_y = dFdy(uv_of(map));
  float area = uv_x.x * uv_y.y - uv_y.x * uv_x.y;
  vec3 along_u = (dFdx(position) * uv_y.y - dFdy(position) * uv_x.y) * sign(area);
  vec3 along_v = (dFdy(position) * uv_x.x - dFdx(position) * uv_y.x) * sign(area);
  vec3 tangent = along_u - normal * dot(normal, along_u);
  if (!(dot(tangent, tangent) > 1e-36)) return normal;
  tangent = normalize(tangent);
  // Green points up the image, which is against v.
  vec3 bitangent = cross(normal, tangent);
  bitangent *= dot(bitangent, along_v) > 0.0 ? -1.0 : 1.0;
  return normalize(tangent * bump.x + bitangent * bump.y + normal * bump.z);
}

/// `main_role` starts as the material's, and becomes that of any mask that mostly covers it.
vec3 dressed(vec3 albedo, uvec4 second, inout uint main_role) {
  uvec4 look = load_look(details.w);
  vec3 result = recoloured(albedo, look, main_role);
  if (has(feature_role_mask)) {
    vec3 mask = sample_map(second.y >> 16, vec4(0.0)).rgb;
    [[unroll]] for (uint i = 0u; i < 3u; ++i) {
      uint role = (second.w >> (8u * i)) & 255u;
      result = mix(result, recoloured(albedo, look, role), role != 0u ? mask[i] : 0.0);
      if (role != 0u && mask[i] > 0.5) main_role = role;
    }
  }
  return result * look_tint(look);
}

void main() {
  uint material = crowd.materials + (details.z & 0xFFFFu) * texels_per_material;
  if (has_palettes) material += look_variant(load_look(details.w)) * crowd.variant_materials;
  uvec4 second = fetch(figure_texels(), material + 1u);
  vec4 base = has(feature_base_map) ? sample_map(details.x, vec4(1.0)) : vec4(1.0);
  Surface surface = Surface(position_and_alpha.xyz, normalize(normal_and_u.xyz), colour_and_v.rgb * decoded(base.rgb),
                            vec3(0.0), 1.0, 1.0, 1.0);
  uint role = details.z >> 24;
  if (has_palettes) surface.albedo = dressed(surface.albedo, second, role);
  if (has(feature_gloss)) {
    uvec4 first = fetch(figure_texels(), material);
    vec4 halves = vec4(unpackHalf2x16(first.z), unpackHalf2x16(first.w));
    surface.emission = halves.rgb;
    if (has(feature_detail_maps)) {
      vec4 finish = sample_map(second.x >> 16, vec4(1.0));
      surface.roughness = finish.g;
      surface.metallic = finish.b;
      surface.emission *= decoded(sample_map(details.x >> 16, vec4(1.0)).rgb);
      surface.occlusion = mix(1.0, sample_map(second.y, vec4(1.0)).r, halves.a);
      surface.normal = bumped(surface.normal, surface.position, second.x, uintBitsToFloat(second.z));
    }
    apply_finish(surface, details.y >> 16);
    apply_palette_finish(surface, load_look(details.w), role);
  }
  if (shows_levels) surface = Surface(surface.position, surface.normal, colour_and_v.rgb, vec3(0.0), 1.0, 1.0, 1.0);
  if (!gl_FrontFacing) surface.normal = -surface.normal;
  uint eye = eye_count > 1u ? gl_ViewIndex : 0u;
  write_surface(surface, exposure_of(surface.normal), details.y >> 31 != 0u, eye, crowd.first_id + details.w);
  if (output_kind == output_motion) write_motion(surface.position, colour_and_v.rgb, eye);
  if (is_cutout && 255.0 * base.a * position_and_alpha.w < float(int(details.y & 255u)) - 0.01) discard;
}
