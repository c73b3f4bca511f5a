// Posing through the hierarchy. Blending two poses' bones shortens limbs; blending their joints' own rotations does
// not.

/// Addresses in the figure: see RigLayout.
struct Rig {
  uint parents;
  uint motions;
  uint binds;
  uint bones;
};

KERNEL_FUNCTION Placement zero_placement() {
  Placement placement;
  placement.position = placement.scale = vec3(0.0f);
  placement.rotation = vec4(0.0f);
  return placement;
}

/// Rotations add up the shorter way round. The sum's must be normalised.
KERNEL_FUNCTION Placement add_placement(Placement sum, Texels figure, uint address, float weight) {
  Placement term = unpack_placement(fetch(figure, address), fetch(figure, address + 1u));
  sum.position += term.position * weight;
  sum.rotation += term.rotation * (dot(sum.rotation, term.rotation) < 0.0f ? -weight : weight);
  sum.scale += term.scale * weight;
  return sum;
}

KERNEL_FUNCTION FrameAddress joint_frame(Texels figure, Rig rig, uint clip, float phase, bool interpolate) {
  Motion motion = load_motion(figure, rig.motions, clip);
  return frame_address(motion, 2u * motion.elements, phase, interpolate);
}

KERNEL_FUNCTION Placement add_joint(Placement sum, Texels figure, FrameAddress frame, uint joint, float weight) {
  sum = add_placement(sum, figure, frame.first + 2u * joint, weight * (1.0f - frame.blend));
  return add_placement(sum, figure, frame.second + 2u * joint, weight * frame.blend);
}

KERNEL_FUNCTION Bone load_bind(Texels figure, Rig rig, uint bone) {
  Bone bind;
  bind.x = as_floats(fetch(figure, rig.binds + 4u * bone));
  bind.y = as_floats(fetch(figure, rig.binds + 4u * bone + 1u));
  bind.z = as_floats(fetch(figure, rig.binds + 4u * bone + 2u));
  bind.origin = as_floats(fetch(figure, rig.binds + 4u * bone + 3u));
  return bind;
}

/// Takes `bone` from a joint's space into its parent's.
KERNEL_FUNCTION Bone carry_bone(Placement joint, Bone bone) {
  mat3 rotation = rotation_matrix(normalize(joint.rotation));
  bone.x = rotation * (joint.scale * bone.x);
  bone.y = rotation * (joint.scale * bone.y);
  bone.z = rotation * (joint.scale * bone.z);
  bone.origin = rotation * (joint.scale * bone.origin) + joint.position;
  return bone;
}
