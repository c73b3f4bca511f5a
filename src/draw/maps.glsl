// Reads a material's maps. Each size of image has an array of its own, and a shader looks only in those that it needs.

layout(binding = SLOT_TEXTURE) uniform sampler2DArray maps_0;
layout(binding = SLOT_TEXTURE_1) uniform sampler2DArray maps_1;
layout(binding = SLOT_TEXTURE_2) uniform sampler2DArray maps_2;
layout(binding = SLOT_TEXTURE_3) uniform sampler2DArray maps_3;

// As `MapKind`.
const uint kind_base_colour = 0u;
const uint kind_emissive = 1u;
const uint kind_normal = 2u;
const uint kind_metallic_roughness = 3u;
const uint kind_occlusion = 4u;
const uint kind_role_mask = 5u;

vec2 uv_of(uint map) {
  return has(feature_second_uv) && (map & map_second_uv) != 0u ? extras[0].xy : vec2(normal_and_u.w, colour_and_v.w);
}

float wrapped(float t, uint wrap, float margin) {
  if (wrap == wrap_mirror) t = 1.0 - abs(mod(t, 2.0) - 1.0);
  return wrap == 0u ? t : clamp(t, margin, 1.0 - margin);
}

vec4 sample_array(sampler2DArray maps, uint map) {
  vec2 uv = uv_of(map);
  if (has(feature_mixed_wrap)) {
    vec2 margin = 0.5 / vec2(textureSize(maps, 0).xy);
    uv = vec2(wrapped(uv.x, (map >> map_wrap_u_shift) & 3u, margin.x),
              wrapped(uv.y, (map >> map_wrap_v_shift) & 3u, margin.y));
  }
  return texture(maps, vec3(uv, float(int(map & map_layer_mask))));
}

/// A triangle has one material, so these branches leave derivatives defined.
vec4 sample_map(uint kind, uint map, vec4 absent) {
  uint used = (texture_arrays >> (max_texture_arrays * kind)) & 15u;
  uint array = map_array(map);
  vec4 texel = absent;
  if (used == 1u || ((used & 1u) != 0u && array == 0u)) texel = sample_array(maps_0, map);
  if (used == 2u || ((used & 2u) != 0u && array == 1u)) texel = sample_array(maps_1, map);
  if (used == 4u || ((used & 4u) != 0u && array == 2u)) texel = sample_array(maps_2, map);
  if (used == 8u || ((used & 8u) != 0u && array == 3u)) texel = sample_array(maps_3, map);
  return (map & map_present) != 0u ? texel : absent;
}

/// An array holds both colours and data, so colours are decoded here. A cubic is within 0.002 of the sRGB curve.
vec3 decoded(vec3 srgb) {
  return srgb * (srgb * (srgb * 0.2985 + 0.6857) + 0.0158);
}

/// Carries a direction of the bind pose, square to the normal, into the triangle's pose. How the two positions change
/// across the screen tells how the triangle was moved, whatever moved it, so no frame need store tangents.
vec3 posed_tangent(vec3 direction, vec3 position, vec3 normal) {
  vec3 bind_position = vec3(extras[0].zw, extras[1].x);
  vec3 bind_x = dFdx(bind_position);
  vec3 bind_y = dFdy(bind_position);
  vec3 bind_face = normalize(cross(bind_x, bind_y));
  vec3 in_plane = dFdx(position) * dot(cross(direction, bind_y), bind_face) +
                  dFdy(position) * dot(cross(bind_x, direction), bind_face);
  vec3 face = normalize(cross(dFdx(position), dFdy(position)));
  float lean = dot(face, normal);
  return abs(lean) > 0.1 ? in_plane - face * (dot(in_plane, normal) / lean) : in_plane;
}

/// Without the model's own tangents, red points along u, and green up the image, which is against v.
vec3 bumped(vec3 normal, vec3 position, uint map, float scale) {
  vec3 bump = (2.0 * sample_map(kind_normal, map, vec4(0.5, 0.5, 1.0, 0.0)).xyz - 1.0) * vec3(scale, scale, 1.0);
  vec2 uv_x = dFdx(uv_of(map));
  vec2 uv_y = dFdy(uv_of(map));
  float area = uv_x.x * uv_y.y - uv_y.x * uv_x.y;
  vec3 red = (dFdx(position) * uv_y.y - dFdy(position) * uv_x.y) * sign(area);
  vec3 green = (dFdx(position) * uv_y.x - dFdy(position) * uv_x.x) * sign(area);
  if (has(feature_tangents)) {
    vec3 own_red = posed_tangent(extras[1].yzw, position, normal);
    vec3 own_green = posed_tangent(extras[2].xyz, position, normal);
    if (dot(own_red, own_red) > 1e-36) {
      red = own_red;
      green = own_green;
    }
  }
  vec3 tangent = red - normal * dot(normal, red);
  if (!(dot(tangent, tangent) > 1e-36)) return normal;
  tangent = normalize(tangent);
  vec3 bitangent = cross(normal, tangent);
  bitangent *= dot(bitangent, green) < 0.0 ? -1.0 : 1.0;
  return normalize(tangent * bump.x + bitangent * bump.y + normal * bump.z);
}
