// A group is two texels: the low corner of its box, with a bit for each member that is not hidden; and the high
// corner, with the upper halves of its members' least and greatest scale. The pass's input is the crowd's members
// in the order of their groups.

struct Group {
  vec3 low;
  vec3 high;
  uint members;
  float min_scale;
  float max_scale;
};

Group unpack_group(uvec4 first, uvec4 second) {
  return Group(as_floats(first), as_floats(second), first.w, uintBitsToFloat(second.w << 16),
               uintBitsToFloat(second.w & 0xFFFF0000u));
}

Box group_box(Group group, vec3 crowd_position) {
  vec3 half_size = 0.5 * (group.high - group.low);
  return Box(crowd_position + group.low + half_size,
             mat3(half_size.x, 0.0, 0.0, 0.0, half_size.y, 0.0, 0.0, 0.0, half_size.z));
}

uint member_of(uint group, uint lane) {
  return input_word(group * group_size + lane);
}
