#version 460
// Stands each member where its values say, shifted by the first constants.
#include "throng/glsl/motion.glsl"

void throng_move(inout ThrongMember member) {
  member.position = member.values.xyz + throng.constants[0].xyz;
  member.rotation = vec4(0.0, 0.0, 0.0, 1.0);
  member.scale = vec3(1.0);
}
