#version 460
// One instance for each listed member of a bin. Vertices are pulled from the heap.
#extension GL_EXT_multiview : require
#include "gpu/bindings.glsl"

#include "store/crowd.glsl"

#include "draw/mesh_pose.glsl"
#include "draw/view.glsl"

#include "draw/history.glsl"
#include "draw/level_colours.glsl"

const bool is_actor = step_index >= step_mesh_actor;

layout(push_constant) uniform Mesh {
  MeshRecord mesh;
  uint mesh_level;
  uint members_before;  // In earlier slices of the draw.
};

#ifdef SHADED
#define VARYING out
#include "draw/mesh_varyings.glsl"
#endif

#ifdef LIT
#include "draw/surface.glsl"

/// As mesh.frag would. Light is linear in the albedo, so a map can still be applied to each pixel.
void light_vertex(uint material, uvec4 look) {
  uint eye = eye_count > 1u ? gl_ViewIndex : 0u;
  uint role = details.z >> 24;
  vec3 albedo = has_palettes ? recoloured(colour_and_v.rgb, look, role) * look_tint(look) : colour_and_v.rgb;
  Surface surface = Surface(position_and_alpha.xyz, normal_and_u.xyz, is_plain() ? albedo : vec3(1.0), vec3(0.0), 1.0,
                            has(feature_gloss) ? 1.0 : 0.0, 1.0);
  if (has(feature_gloss)) {
    uvec4 first = fetch(figure_texels(), material);
    surface.emission = vec3(unpackHalf2x16(first.z), unpackHalf2x16(first.w).x);
    apply_finish(surface, details.y >> 16);
  }
  Surface black = surface;
  black.albedo = vec3(0.0);
  apply_palette_finish(surface, look, role);
  apply_palette_finish(black, look, role);
  bool unlit = details.y >> 31 != 0u;
  Shaded whole = shade_member(surface, facing_of(surface.normal), unlit, eye);
  vec3 least = is_plain() ? whole.colour : shade_member(black, facing_of(surface.normal), unlit, eye).colour;
  extras[1] = vec4(least, whole.shares.x);
  extras[2] = vec4(whole.colour - least, whole.shares.y);
}
#endif

// A colour pass may follow a depth pass, and must hit the same depths.
invariant gl_Position;

PosedVertex pose_this_vertex(Member member, uint entry, bool before) {
  Mix mixed = before ? load_mix_before(member, mesh.band) : load_visible_mix(member, mesh_clock(mesh.band));
  Adjustment adjustment = load_visible_adjustment(member, before);
  uvec2 shares = adjusted_by != 0u ? load_mask_shares(figure_texels(), mesh.mask_shares, gl_VertexIndex) : uvec2(0u);
  float gestured = mask_share(shares, adjustment.mask);
  PosedVertex posed;
  if (is_actor) {
    posed = pose_actor_vertex(mesh, mixed, adjustment, gestured, before ? bones_before : bones_now, gl_VertexIndex);
  } else if (step_index == step_mesh_pooled) {
    posed = pose_pooled_vertex(mesh, before ? mesh.pool_size + entry : entry, gl_VertexIndex);
  } else {
    posed = pose_vertex(mesh, mixed, adjustment, gestured, gl_VertexIndex);
  }
  return has_gazes ? turn_vertex(adjustment, posed, mask_share(shares, adjustment.gaze_mask)) : posed;
}

void main() {
  uint entry = is_actor ? 0u
                        : max(input_word(mesh.bin), mesh.first_entry) + members_before +
                              max(gl_InstanceIndex, blank_instances) - blank_instances;
  Member member = load_member(is_actor ? mesh.actor : input_word(list_header_size + entry), crowd_position());
  if (has(feature_faces_camera)) member = facing_view(member, member.position);
  PosedVertex posed = pose_this_vertex(member, entry, false);
  vec3 position = place_point(member, posed.position);
  gl_Position = view.eyes[eye_count > 1u ? gl_ViewIndex : 0u].clip_from_local * vec4(position, 1.0);
  if (gl_InstanceIndex < blank_instances) gl_Position = blank_position;

#ifdef SHADED
  uint address = mesh.surfaces + gl_VertexIndex * surface_texels(features);
  uvec4 surface = fetch(figure_texels(), address);
  vec3 colour = unpack_colour(surface.z);
  float alpha = float(int((surface.w >> 16) & 255u)) / 255.0;
  uvec4 look = load_look(member.index);
  uint material = crowd.materials + (has_palettes ? look_variant(look) * crowd.variant_materials : 0u) +
                  (surface.w & 0xFFFFu) * material_texels(features);
  if (has(feature_variant_colours)) {
    vec4 factor = uintBitsToFloat(fetch(figure_texels(), material + 2u));
    colour *= factor.rgb;
    alpha *= factor.a;
  }
  if (!has_palettes) colour *= look_tint(look);
  if (shows_levels) colour = mesh_level_colour(mesh_level);
  if (output_kind == output_motion) {
    colour = position_before(member, pose_this_vertex(member, entry, true).position, position);
  }
#if defined(ATTACHMENTS) && ATTACHMENTS >= 3
  step_back = vec3(0.0);
  if (draws_motion())
    step_back = position_before(member, pose_this_vertex(member, entry, true).position, position) - position;
#endif
  normal_and_u = vec4(normalize(place_normal(member, posed.normal)), uintBitsToFloat(surface.x));
  colour_and_v = vec4(colour, uintBitsToFloat(surface.y));
  if (has(feature_faces_camera)) position += out_of_own_shadow(member);
  position_and_alpha = vec4(position, alpha);
  details = uvec4(fetch(figure_texels(), material).xy, surface.w, member.index);
  if (has(feature_second_uv)) extras[0].xy = uintBitsToFloat(fetch(figure_texels(), address + 1u).xy);
  if (has(feature_see_through))
    details.y |= (((uint(gl_VertexIndex) + 77u * member.index) * 0x9E3779B9u) >> 16 & seed_mask) << seed_shift;
  if (has(feature_tangents)) {
    uvec2 frame = fetch(figure_texels(), address + 1u).zw;
    vec3 bind = as_floats(fetch(figure_texels(), mesh.skin + gl_VertexIndex * mesh.skin_texels));
    extras[0].zw = bind.xy;
    extras[1] = vec4(bind.z, frame != uvec2(0u) ? normalize(from_octahedral(unpackSnorm2x16(frame.x))) : vec3(0.0));
    extras[2].xyz = normalize(from_octahedral(unpackSnorm2x16(frame.y)));
  }
#endif
#ifdef LIT
  light_vertex(material, look);
#endif
#ifdef THRONG_VERTEX
  throng_vertex(ThrongVertex(position, normal_and_u.xyz, posed.position, uintBitsToFloat(surface.xy), member.index,
                             load_values(member.index)));
#endif
}
