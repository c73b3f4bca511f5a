// Turns the members of a figure with `feature_faces_camera` towards the eye. It comes after the view.

/// Read from the clip table, for a shader that meets many figures.
bool figure_faces_camera() {
  return has(feature_faces_camera) && fetch(figure_texels(), 1u).w != 0u;
}

/// The member with +Z along `towards`, and +Y as near to the world's as that allows.
Member turned_towards(Member member, vec3 towards) {
  vec3 forward = dot(towards, towards) > 1e-20 ? normalize(towards) : vec3(0.0, 0.0, 1.0);
  vec2 level = forward.xz;
  level = dot(level, level) > 1e-12 ? normalize(level) : vec2(0.0, 1.0);
  vec3 right = vec3(level.y, 0.0, -level.x);
  // Culling scales the bounds along the member's own axes, so only the least scale stays within them at every turn.
  vec3 size = abs(member.scale);
  return Member(member.index, member.position, mat3(right, cross(forward, right), forward),
                sign(member.scale) * min(size.x, min(size.y, size.z)));
}

/// Local space starts midway between the eyes, so both see the same turn.
Member facing_view(Member member, vec3 position) {
  return turned_towards(member, view.eyes[0].position.w != 0.0 ? -position : view.eyes[0].position.xyz);
}

/// An eye is the point that clip space's x, y and w all vanish at. In homogeneous coordinates, of either sign.
vec4 eye_before(uint eye) {
  mat4 rows = transpose(view.eyes[eye].clip_before_from_local);
  vec3 across = cross(rows[0].xyz, rows[1].xyz);
  vec3 others = rows[0].w * cross(rows[1].xyz, rows[3].xyz) + rows[1].w * cross(rows[3].xyz, rows[0].xyz);
  return vec4(-others - rows[3].w * across, dot(across, rows[3].xyz));
}

/// As the view was aimed when it was last culled.
Member facing_view_before(Member member) {
  vec4 left = eye_before(0u);
  vec4 right = eye_before(eye_count - 1u);
  if (left.w == 0.0) return turned_towards(member, faceforward(left.xyz, -view.eyes[0].position.xyz, left.xyz));
  return turned_towards(member, (left.xyz / left.w + right.xyz / right.w) / 2.0 - member.position);
}

/// The member casts its shadow turned to the light, and so cuts through itself as the camera sees it. Moved by this,
/// its surface is clear of that shadow.
vec3 out_of_own_shadow(Member member) {
  if (output_kind != output_colour || cascade_count == 0u) return vec3(0.0);
  return view.light.to_sun.xyz * (load_clip_bounds(figure_texels(), 0u).reach * largest_scale(member));
}
