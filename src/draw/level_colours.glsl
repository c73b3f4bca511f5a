// For `Lighting::shows_levels`. Neighbouring levels differ in both hue and lightness.

vec3 mesh_level_colour(uint level) {
  const vec3 colours[6] = {vec3(0.9, 0.04, 0.03), vec3(1.0, 0.3, 0.02),  vec3(1.0, 0.8, 0.05),
                           vec3(0.4, 0.85, 0.06), vec3(0.02, 0.5, 0.06), vec3(0.01, 0.2, 0.06)};
  return colours[min(level, 5u)];
}

/// The level has 2 to this power of points, up to 256.
vec3 point_level_colour(uint doublings) {
  float coarseness = 1.0 - float(int(doublings)) / 8.0;
  vec3 colour = mix(vec3(0.03, 0.8, 0.9), vec3(0.03, 0.15, 1.0), min(2.0 * coarseness, 1.0));
  colour = mix(colour, vec3(0.6, 0.08, 0.9), max(2.0 * coarseness - 1.0, 0.0));
  return (doublings & 1u) != 0u ? 0.6 * colour : colour;
}
