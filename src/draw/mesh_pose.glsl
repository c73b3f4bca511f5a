// A mesh vertex's pose, in the figure's space, for whichever encoding the shader is specialised to.

PosedVertex pose_vertex(MeshRecord mesh, uint clip, float phase, uint vertex) {
  if (!is_skinned || step_index == step_mesh_actor_baked)
    return pose_baked_vertex(figure_texels(), mesh.motions, clip, phase, interpolates, vertex);
  FrameAddress frame = bone_frame(figure_texels(), mesh.motions, clip, phase, interpolates);
  return pose_skinned_vertex(figure_texels(), figure_texels(), frame, interpolates, mesh.skin, influence_count, vertex);
}

PosedVertex pose_vertex(MeshRecord mesh, Mix mixed, uint vertex) {
  if (track_count == 1u) return pose_vertex(mesh, mixed.clips[0], mixed.phases[0], vertex);
  PosedVertex sum = PosedVertex(vec3(0.0), vec3(0.0));
  FOR_EACH_TRACK(i, {
    if (mixed.weights[i] > 0.0) {
      PosedVertex share = pose_vertex(mesh, mixed.clips[i], mixed.phases[i], vertex);
      sum.position += share.position * mixed.weights[i];
      sum.normal += normalize(share.normal) * mixed.weights[i];
    }
  });
  return sum;
}

/// With the gesture. `share` is how far the vertex belongs to its mask.
PosedVertex pose_vertex(MeshRecord mesh, Mix mixed, Adjustment adjustment, float share, uint vertex) {
  PosedVertex played = pose_vertex(mesh, mixed, vertex);
  if (!has_gestures || share * adjustment.weight == 0.0) return played;
  return gesture_vertex(adjustment, played, pose_vertex(mesh, adjustment.clip, adjustment.phase, vertex), share);
}

/// From the bones that blend_bones.comp made for this entry of the list.
PosedVertex pose_pooled_vertex(MeshRecord mesh, uint entry, uint vertex) {
  Texels bones = Texels(pool_address(crowd.count, crowd.rig.bones, entry), true);
  return pose_skinned_vertex(figure_texels(), bones, FrameAddress(0u, 0u, 0.0), false, mesh.skin, influence_count,
                             vertex);
}

/// The weighted sum of a vertex's bones, from one of an actor's sets.
mat4 actor_matrix(MeshRecord mesh, uint set, uint vertex) {
  Texels bones = Texels(actor_bones(mesh.bones, crowd.rig.bones, set), false);
  Bone bone = vertex_bone(figure_texels(), bones, FrameAddress(0u, 0u, 0.0), false, mesh.skin, influence_count, vertex);
  return mat4(mat4x3(bone.x, bone.y, bone.z, bone.origin));
}

/// At a baked level, the member's own vertex is carried from its bones to the actor's, so morphs and linear fades stay.
/// `set` is `bones_now` or `bones_before`.
PosedVertex pose_actor_vertex(MeshRecord mesh, Mix mixed, Adjustment adjustment, float share, uint set, uint vertex) {
  Texels bones = Texels(actor_bones(mesh.bones, crowd.rig.bones, set), false);
  PosedVertex skinned =
      pose_skinned_vertex(figure_texels(), bones, FrameAddress(0u, 0u, 0.0), false, mesh.skin, influence_count, vertex);
  if (step_index == step_mesh_actor) return skinned;
  mat4 from = actor_matrix(mesh, set + bones_of_member, vertex);
  vec3 sides = vec3(length(from[0]), length(from[1]), length(from[2]));
  if (!(abs(determinant(mat3(from))) > 1e-3 * sides.x * sides.y * sides.z)) return skinned;
  mat4 carry = actor_matrix(mesh, set, vertex) * inverse(from);
  PosedVertex baked = pose_vertex(mesh, mixed, adjustment, share, vertex);
  return PosedVertex((carry * vec4(baked.position, 1.0)).xyz,
                     transform_normal(Bone(carry[0].xyz, carry[1].xyz, carry[2].xyz, vec3(0.0)), baked.normal));
}
