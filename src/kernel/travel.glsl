// How far a member's strides have carried it. Its path is three velocities, in the figure's space, and two smooth
// changes between them. Nothing is accumulated, so any frame can be drawn without those before it.
//
//   0  x, y  when the path starts, as in a track    z, w  the first change's start and length, in seconds from then
//   1  the first velocity     w  the second change's start
//   2  the second velocity    w  the second change's length
//   3  the last velocity      w  0 if the member does not travel, and otherwise the kind of path
//
// An arc is one steady velocity, in texel 3, and has the turns that it makes in a second in the x of texel 2.

KERNEL_CONSTANT uint texels_per_path = 4u;
KERNEL_CONSTANT uint path_straight = 1u;
KERNEL_CONSTANT uint path_arc = 2u;

/// sin(x) / x, up to a right angle. Vulkan lets a device's own sine be out by 2^-11, which a wide arc would magnify.
KERNEL_FUNCTION float sinc(float x) {
  float s = x * x;
  return 1.0f - s / 6.0f * (1.0f - s / 20.0f * (1.0f - s / 42.0f * (1.0f - s / 72.0f * (1.0f - s / 110.0f))));
}

/// Up to half a turn either way.
KERNEL_FUNCTION vec4 about_y(float angle) {
  float quarter_sine = 0.25f * angle * sinc(0.25f * angle);
  return vec4(0.0f, 0.5f * angle * sinc(0.5f * angle), 0.0f, 1.0f - 2.0f * quarter_sine * quarter_sine);
}

/// The time up to `t` that counts for the velocity before a change. It stops growing, so a member that has stopped
/// stands exactly still.
KERNEL_FUNCTION float time_before_change(float t, float start, float duration) {
  float u = clamp((t - start) / max(duration, 1e-9f), 0.0f, 1.0f);
  return min(t, start + duration) - duration * u * u * u * (1.0f - 0.5f * u);
}

/// The way in xyz, and in w how far the member has turned to its left, in radians.
KERNEL_FUNCTION vec4 travelled(Texels path, uvec2 now) {
  uvec4 times = fetch(path, 0u);
  uvec4 first = fetch(path, 1u);
  uvec4 second = fetch(path, 2u);
  float t = as_microseconds(elapsed_since(times, now)) * 1e-6f;
  uvec4 last = fetch(path, 3u);
  if (last.w == path_arc) {
    float turns = uintBitsToFloat(second.x) * t;
    float laps = floor(turns + 0.5f);
    float angle = 6.2831853f * (turns - laps);
    float chord = sinc(0.5f * angle) * (laps == 0.0f ? t : (turns - laps) / uintBitsToFloat(second.x));
    vec3 way = rotation_matrix(about_y(0.5f * angle)) * as_floats(last) * chord;
    return vec4(way.x, uintBitsToFloat(last.y) * t, way.z, angle);
  }
  float a = time_before_change(t, uintBitsToFloat(times.z), uintBitsToFloat(times.w));
  float b = time_before_change(t, uintBitsToFloat(first.w), uintBitsToFloat(second.w));
  return vec4(as_floats(first) * a + as_floats(second) * (b - a) + as_floats(last) * (t - b), 0.0f);
}

/// `travel` is as above.
KERNEL_FUNCTION Placement moved_by(Placement placed, vec4 travel) {
  placed.position += rotation_matrix(placed.rotation) * (placed.scale * vec3(travel));
  // A mirrored member turns the other way.
  float angle = placed.scale.x * placed.scale.z < 0.0f ? -travel.w : travel.w;
  if (angle != 0.0f) placed.rotation = normalize(quaternion_product(placed.rotation, about_y(angle)));
  return placed;
}
