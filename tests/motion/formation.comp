#version 460
// Uses every input that a program has.
#include "throng/glsl/motion.glsl"

layout(set = 0, binding = 8) readonly buffer Places {
  vec4 places[];
};

void throng_move(inout ThrongMember member) {
  member.values.x += 1.0;
  member.position = places[member.index].xyz + vec3(member.values.x, throng.time, throng.count);
  member.rotation = throng.constants[0];
  member.scale = throng.constants[15].xyz;
}
