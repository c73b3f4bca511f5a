#version 460
// A quad under each member that is drawn as a mesh.
#extension GL_EXT_multiview : require
#include "gpu/bindings.glsl"

#include "store/crowd.glsl"

#include "draw/view.glsl"

#include "draw/blob.glsl"
#include "draw/quad.glsl"
#define LIGHT view.light
#include "gpu/lighting.glsl"

const uint step_actor = 1u;

layout(push_constant) uniform Actor {
  uint actor;
};

layout(location = 0) out vec3 place_and_darkness;

void main() {
  uint eye = eye_count > 1u ? gl_ViewIndex : 0u;
  if (gl_InstanceIndex < blank_instances) {
    gl_Position = blank_position;
    return;
  }
  uint member = step_index == step_actor ? actor : input_word(list_header_size + gl_InstanceIndex - blank_instances);
  Blob blob = blob_of(load_member(member, crowd_position()));
  vec2 corner = blob.is_cast ? 2.0 * vec2(quad_corner(gl_VertexIndex)) - 1.0 : vec2(0.0);
  vec3 position = blob.centre + blob.across * corner.x + blob.along * corner.y;
  // Moving along the line of sight lifts it clear of uneven ground without moving it on screen.
  vec3 towards = towards_eye(eye, position);
  position += towards * min(0.5 * blob.radius / length(towards), view.eyes[0].position.w != 0.0 ? 0.5 : 1e30);
  gl_Position = view.eyes[eye].clip_from_local * vec4(position, 1.0);
  place_and_darkness = vec3(corner, blob_darkness * (1.0 - fog_at(position)));
}
