// The terrain under a crowd. Its heights are floats, four to a texel, row by row.

struct Ground {
  vec4 place;  // xyz: the crowd's origin, from the terrain's. w: 1 / its spacing.
  uint heights;
  uint columns;
  uint rows;
  uint followed;  // Whether the crowd's members stand on it.
};

KERNEL_FUNCTION float grid_height(Texels heights, Ground ground, uint column, uint row) {
  uint index = min(row, ground.rows - 1u) * ground.columns + min(column, ground.columns - 1u);
  return uintBitsToFloat(word_of(fetch(heights, index / 4u), index));
}

/// Under a point of the crowd's space: the slope along x, the height, and the slope along z.
KERNEL_FUNCTION vec3 ground_under(Texels heights, Ground ground, vec3 point) {
  vec2 exact = vec2(point.x + ground.place.x, point.z + ground.place.z) * ground.place.w;
  vec2 inside = clamp(exact, vec2(0.0f), vec2(float(int(ground.columns) - 1), float(int(ground.rows) - 1)));
  uint column = uint(int(inside.x));
  uint row = uint(int(inside.y));
  vec2 t = inside - floor(inside);
  vec2 left = vec2(grid_height(heights, ground, column, row), grid_height(heights, ground, column, row + 1u));
  vec2 right =
      vec2(grid_height(heights, ground, column + 1u, row), grid_height(heights, ground, column + 1u, row + 1u));
  vec2 along = mix(left, right, t.x);
  return vec3(exact.x < 0.0f ? 0.0f : mix(right.x - left.x, right.y - left.y, t.y) * ground.place.w,
              mix(along.x, along.y, t.y) - ground.place.y,
              exact.y < 0.0f ? 0.0f : (along.y - along.x) * ground.place.w);
}

/// Leans a rotation with the slope. That is taken across a whole cell, so it changes smoothly from one to the next.
KERNEL_FUNCTION vec4 tilted(Texels heights, Ground ground, vec3 point, vec4 rotation) {
  vec3 x = vec3(0.5f / ground.place.w, 0.0f, 0.0f);
  vec3 z = vec3(0.0f, 0.0f, x.x);
  vec3 up = normalize(vec3(ground_under(heights, ground, point - x).y - ground_under(heights, ground, point + x).y,
                           2.0f * x.x,
                           ground_under(heights, ground, point - z).y - ground_under(heights, ground, point + z).y));
  return quaternion_product(normalize(vec4(up.z, 0.0f, -up.x, 1.0f + up.y)), rotation);
}
