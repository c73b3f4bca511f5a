// A mesh vertex's pose, in the figure's space, for whichever encoding the shader is specialised to.

PosedVertex pose_vertex(MeshRecord mesh, uint clip, float phase, uint vertex) {
  if (influence_count == 0u) return pose_baked_vertex(figure_texels(), mesh.motions, clip, phase, interpolates, vertex);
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

/// From the bones that blend_bones.comp made for this entry of the list.
PosedVertex pose_pooled_vertex(MeshRecord mesh, uint entry, uint vertex) {
  Texels bones = Texels(pool_address(crowd.count, crowd.rig.bones, entry), true);
  return pose_skinned_vertex(figure_texels(), bones, FrameAddress(0u, 0u, 0.0), false, mesh.skin, influence_count,
                             vertex);
}
