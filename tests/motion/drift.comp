#version 460
// The example in docs/motion.md.
#include "throng/glsl/motion.glsl"

void throng_move(inout ThrongMember member) {
  member.position += member.values.xyz * throng.delta_time;
}
