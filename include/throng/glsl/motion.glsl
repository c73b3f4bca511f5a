// For a compute shader that moves a crowd: see Stage::set_motion_program. Include this after `#version 460`, and define
// `throng_move`. It is called once for each member in each update.
//
// Binding 8 of set 0 is the host's own storage buffer, if it gave one; declare it with any layout. What this file
// declares never changes, so a compiled shader works with every later release.

struct ThrongMember {
  uint index;
  vec3 position;  // From the crowd's origin. On a crowd that follows the ground, y is the height above it.
  vec4 rotation;  // A quaternion, of any length but zero.
  vec3 scale;
  vec4 values;  // From Stage::set_values, or from the last call. What is left here is kept.
};

layout(set = 0, binding = 4) uniform ThrongFrame {
  float time;        // Seconds on the crowd's clock.
  float delta_time;  // Since the last update. Zero in the first.
  uint count;        // Of the crowd's indices.
  uint first;        // The members that this dispatch takes.
  uint end;
  vec4 constants[16];  // MotionProgram::constants.
}
throng;

void throng_move(inout ThrongMember member);

layout(local_size_x = 64) in;

layout(set = 0, binding = 6) buffer ThrongPlacements {
  uvec4 throng_placements[];
};
layout(set = 0, binding = 7) buffer ThrongValues {
  vec4 throng_values[];
};

void main() {
  uint place = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 64u + gl_LocalInvocationID.x;
  if (throng.first + place >= throng.end) return;
  uvec4 first = throng_placements[2u * place];
  uvec4 second = throng_placements[2u * place + 1u];
  ThrongMember member = ThrongMember(throng.first + place, uintBitsToFloat(first.xyz),
                                     normalize(vec4(unpackSnorm2x16(first.w), unpackSnorm2x16(second.w))),
                                     uintBitsToFloat(second.xyz), throng_values[place]);
  throng_move(member);

  // A transform that is not finite would spoil the boxes of the members near it, so the old one is kept.
  vec4 q = member.rotation;
  q /= max(max(abs(q.x), abs(q.y)), max(abs(q.z), abs(q.w)));
  uvec4 exponents =
      max(max(floatBitsToUint(vec4(member.position, 0.0)) << 1, floatBitsToUint(vec4(member.scale, 0.0)) << 1),
          floatBitsToUint(q) << 1);
  throng_values[place] = member.values;
  if (any(greaterThanEqual(exponents, uvec4(0xFF000000u)))) return;
  throng_placements[2u * place] = uvec4(floatBitsToUint(member.position), packSnorm2x16(q.xy));
  throng_placements[2u * place + 1u] = uvec4(floatBitsToUint(member.scale), packSnorm2x16(q.zw));
}
