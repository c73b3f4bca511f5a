#version 460
#include "renderer/scenery.glsl"

#define LIGHT light
#define light scenery.light
#include "gpu/lighting.glsl"

#include "gpu/attachments.glsl"

layout(binding = SLOT_TEXTURE) uniform sampler2DArray panorama;

layout(location = 0) in vec3 interpolated;
layout(location = 1) in vec2 slope;

vec3 position;

/// Where the pixel's ray meets flat ground. A device that rounds vertices coarsely would shift it by part of a pixel.
vec3 exact_ground(uint eye) {
  vec4 far = scenery.local_from_clip[eye] * vec4(gl_FragCoord.xy / scenery.half_size.xy - 1.0, 0.0, 1.0);
  vec4 near = far + scenery.local_from_clip[eye][2];
  float height = scenery.ground_colour.w;
  vec2 above = vec2(near.y - height * near.w, far.y - height * far.w);
  vec4 met = far * above.x - near * above.y;
  return above.x * above.y < 0.0 ? met.xyz / met.w : interpolated;
}

float lattice_value(ivec2 corner, int period) {
  uvec2 wrapped = uvec2(corner & (period - 1));
  uint bits = (wrapped.x * 0x9E3779B1u) ^ (wrapped.y * 0x85EBCA6Bu) ^ uint(period);
  bits = (bits ^ bits >> 15) * 0xC2B2AE35u;
  return float(int(bits ^ bits >> 13)) / 2147483648.0;
}

/// Smooth noise in [-1, 1] with patches of `size`, fading out where they are smaller than a pixel.
float noise(vec2 place, int size, float footprint) {
  place /= float(size);
  ivec2 cell = ivec2(floor(place));
  vec2 t = smoothstep(0.0, 1.0, fract(place));
  int period = texture_period / size;
  float value =
      mix(mix(lattice_value(cell, period), lattice_value(cell + ivec2(1, 0), period), t.x),
          mix(lattice_value(cell + ivec2(0, 1), period), lattice_value(cell + ivec2(1, 1), period), t.x), t.y);
  return value * (1.0 - smoothstep(0.3, 1.0, footprint / float(size)));
}

vec3 ground_albedo() {
  if (scenery_step == step_scenery_flat_ground) return scenery.ground_colour.rgb;
  vec2 place = position.xz * scenery.grain.z + scenery.grain.xy;
  float footprint = sqrt(length(dFdx(place)) * length(dFdy(place)));
  float fine = 0.12 * noise(place, 1, footprint) + 0.1 * noise(place, 4, footprint);
  float broad = 0.45 * noise(place, 16, footprint) + 0.55 * noise(place, 64, footprint);
  // Broad patches are drier as well as lighter.
  return scenery.ground_colour.rgb * (1.0 + fine + broad * vec3(0.4, 0.2, 0.15));
}

/// A few of the cells that the sky is cut into have one each, a pixel or so wide.
float starlight(vec3 way, float pixel) {
  const float cells = 90.0;
  ivec3 cell = ivec3(floor(way * cells));
  ivec2 key = ivec2(cell.x + 256 * cell.y, cell.z);
  vec3 random = vec3(lattice_value(key, 1 << 20), lattice_value(key, 1 << 21), lattice_value(key, 1 << 22));
  float off = length(way - normalize(vec3(cell) + 0.5 + 0.25 * random)) / max(pixel, 5e-4);
  float rank = max(8.0 * lattice_value(key, 1 << 23) - 7.0, 0.0);
  return rank * rank * rank * exp2(-2.0 * off * off) * min(8.0 * way.y, 1.0) * min(1e-3 / pixel, 1.0);
}

vec3 sky_colour(vec3 way) {
  float pixel = length(dFdy(way));
  vec3 colour = lit_by(lights_panorama) ? textureLod(panorama, vec3(panorama_place(way, light.sky.w), 0.0), 0.0).rgb
                                        : clear_sky(way);
  if (scenery_step == step_scenery_starry_sky) colour += scenery.sky.w * max(starlight(way, pixel), 0.0);
  return colour + scenery.disc.rgb * clamp((scenery.disc.w - distance(way, scenery.sky.xyz)) / pixel + 0.5, 0.0, 1.0);
}

vec2 motion() {
  if (!finishes(finish_motion)) return vec2(0.0);
  uint eye = eye_count > 1u ? gl_ViewIndex : 0u;
  // The sky is infinitely far away, so only a turn of the camera moves it.
  vec4 place = vec4(position, is_sky ? 0.0 : 1.0);
  vec4 now = scenery.clip_from_local[eye] * place;
  vec4 before = scenery.earlier_clip_from_local[eye] * place;
  return before.w > 0.0 && now.w > 0.0 ? (now.xy / now.w - before.xy / before.w) * scenery.half_size.xy : vec2(0.0);
}

void main() {
  uint eye = eye_count > 1u ? gl_ViewIndex : 0u;
  position = !is_sky && !is_hilly && cascade_count > 0u ? exact_ground(eye) : interpolated;
  if (is_sky) {
    write_colour(Shaded(sky_colour(normalize(position)), vec2(0.0)), vec3(0.0, 1.0, 0.0));
#if ATTACHMENTS >= 3
    out_data = vec4(motion(), 0.0, 0.0);
#endif
    return;
  }
  vec3 normal = ground_normal(slope);
  Surface surface = Surface(position, normal, ground_albedo(), vec3(0.0), 1.0, 0.0, 1.0);
  Shaded shaded =
      shade(surface, facing_of(normal), sunlight(position, is_hilly ? normal : vec3(0.0), filter_soft), normal);
  write_colour(shaded, !is_hilly && scenery.ground_colour.w > 0.0 ? -normal : normal);
  // Only after the shading, so that asking for data changes no colour.
  if (ATTACHMENTS >= 3 && !is_hilly && cascade_count == 0u) position = exact_ground(eye);
  vec4 clip = scenery.clip_from_local[eye] * vec4(position, 1.0);
  write_data(motion(), clip.z / clip.w, 0u);
}
