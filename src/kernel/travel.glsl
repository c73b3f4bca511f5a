// How far a member's strides have carried it. Its path is three velocities, in the figure's space, and two smooth
// changes between them. Nothing is accumulated, so any frame can be drawn without those before it.
//
//   0  x, y  when the path starts, as in a track    z, w  the first change's start and length, in seconds from then
//   1  the first velocity     w  the second change's start
//   2  the second velocity    w  the second change's length
//   3  the last velocity      w  1 if the member travels at all

KERNEL_CONSTANT uint texels_per_path = 4u;

/// The time up to `t` that counts for the velocity before a change. It stops growing, so a member that has stopped
/// stands exactly still.
KERNEL_FUNCTION float time_before_change(float t, float start, float duration) {
  float u = clamp((t - start) / max(duration, 1e-9f), 0.0f, 1.0f);
  return min(t, start + duration) - duration * u * u * u * (1.0f - 0.5f * u);
}

KERNEL_FUNCTION vec3 travelled(Texels path, uvec2 now) {
  uvec4 times = fetch(path, 0u);
  uvec4 first = fetch(path, 1u);
  uvec4 second = fetch(path, 2u);
  float t = as_microseconds(elapsed_since(times, now)) * 1e-6f;
  float a = time_before_change(t, uintBitsToFloat(times.z), uintBitsToFloat(times.w));
  float b = time_before_change(t, uintBitsToFloat(first.w), uintBitsToFloat(second.w));
  return as_floats(first) * a + as_floats(second) * (b - a) + as_floats(fetch(path, 3u)) * (t - b);
}
