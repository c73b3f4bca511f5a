// The engine's camera and sun. The includer defines WORLD_SET.

layout(set = WORLD_SET, binding = 0) uniform World {
  mat4 camera_view, camera_lens, sun_view, sun_lens;
  vec4 eye, sunlight;
}
world;
layout(set = WORLD_SET, binding = 1) uniform sampler2DArrayShadow sun_map;

/// From 0, in shadow or facing away, to 1.
float sun_on(vec3 position, vec3 normal) {
  vec4 at = world.sun_lens * (world.sun_view * vec4(position + 0.08 * normal, 1.0));
  return max(dot(normal, -world.sunlight.xyz), 0.0) * texture(sun_map, vec4(0.5 + 0.5 * at.xy, 0.0, min(at.z, 1.0)));
}

vec3 daylight(float sun) {
  return vec3(0.26, 0.3, 0.38) + sun * vec3(0.85, 0.8, 0.7);
}
