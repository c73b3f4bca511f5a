// Where a member was an update ago, for motion vectors. It comes after the view.
#include "draw/facing.glsl"

/// `point` is in the figure's space as the member was posed then. If it had no past, the answer is `position_now`.
vec3 position_before(Member member, vec3 point, vec3 position_now) {
  if (crowd.history == 0u) return place_point(figure_faces_camera() ? facing_view_before(member) : member, point);
  uint address = crowd.history + 2u * member.index;
  Placement was = unpack_placement(heap(address), heap(address + 1u));
  Member before = Member(member.index, crowd_position() + was.position, rotation_matrix(was.rotation), was.scale);
  if (figure_faces_camera()) before = facing_view_before(before);
  vec3 moved = member.position - before.position;
  bool showed =
      (heap(crowd.history + 2u * crowd.count + member.index).y & look_hidden) == 0u && largest_scale(before) > 0.0;
  return showed && dot(moved, moved) <= crowd.teleport_distance_squared ? place_point(before, point) : position_now;
}

Mix load_mix_before(Member member, uint band) {
  uvec2 mesh_clock_before = band == band_near ? crowd.mesh_clocks_before.xy : crowd.mesh_clocks_before.zw;
  return load_visible_mix(member, band == band_far ? crowd.far_clock_before : mesh_clock_before);
}
