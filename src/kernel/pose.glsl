// The pose of a mesh vertex. Every pass and the CPU go through these functions.
// docs/file-format.md describes the texels; all addresses count from the figure's first texel.

KERNEL_CONSTANT uint max_mesh_levels = 12u;
KERNEL_CONSTANT uint max_point_levels = 9u;
KERNEL_CONSTANT uint texels_per_clip = 2u;
KERNEL_CONSTANT uint texels_per_bone = 2u;

struct PosedVertex {
  vec3 position;
  vec3 normal;  // Not of unit length.
};

/// A box that holds the figure throughout a clip.
struct ClipBounds {
  vec3 centre;
  float reach;  // The largest half extent. Stored positions are fractions of the cube that it gives.
  vec3 half_size;
};

/// One level's frames of one clip.
struct Motion {
  uint first_texel;
  uint intervals;
  uint elements;  // Bones, vertices or points in a frame.
  float area_unit;
};

/// Where to read a pose, and how much of the second frame to blend in.
struct FrameAddress {
  uint first;
  uint second;
  float blend;
};

/// The clip table opens the figure.
KERNEL_FUNCTION ClipBounds load_clip_bounds(Texels figure, uint clip) {
  uvec4 cube = fetch(figure, clip * texels_per_clip);
  ClipBounds bounds;
  bounds.centre = as_floats(cube);
  bounds.reach = uintBitsToFloat(cube.w);
  bounds.half_size = as_floats(fetch(figure, clip * texels_per_clip + 1u));
  return bounds;
}

KERNEL_FUNCTION Motion load_motion(Texels figure, uint table, uint clip) {
  uvec4 texel = fetch(figure, table + clip);
  Motion motion;
  motion.first_texel = texel.x;
  motion.intervals = texel.y;
  motion.elements = texel.z;
  motion.area_unit = uintBitsToFloat(texel.w);
  return motion;
}

KERNEL_FUNCTION FrameAddress frame_address(Motion motion, uint frame_texels, float phase, bool interpolate) {
  FramePair frames = frames_at(phase, motion.intervals, interpolate);
  FrameAddress address;
  address.first = motion.first_texel + frames.first * frame_texels;
  address.second = address.first + (interpolate ? frame_texels : 0u);
  address.blend = frames.blend;
  return address;
}

KERNEL_FUNCTION uint vertex_frame_texels(uint vertices) {
  return (vertices + 1u) / 2u;
}

KERNEL_FUNCTION vec3 baked_position(uvec2 stored) {
  return vec3(float(int(stored.x & 0xFFFFu)), float(int(stored.x >> 16)), float(int(stored.y & 0xFFFFu)));
}

KERNEL_FUNCTION vec3 baked_normal(uvec2 stored) {
  return from_octahedral(vec2(float(int(stored.y << 8) >> 24), float(int(stored.y) >> 24)) * (1.0f / 127.0f));
}

KERNEL_FUNCTION PosedVertex pose_baked_vertex(Texels figure, uint table, uint clip, float phase, bool interpolate,
                                              uint vertex) {
  Motion motion = load_motion(figure, table, clip);
  FrameAddress frame = frame_address(motion, vertex_frame_texels(motion.elements), phase, interpolate);
  uvec2 first = half_of(fetch(figure, frame.first + vertex / 2u), vertex);
  PosedVertex posed;
  posed.position = baked_position(first);
  posed.normal = baked_normal(first);
  if (interpolate) {
    uvec2 second = half_of(fetch(figure, frame.second + vertex / 2u), vertex);
    posed.position = mix(posed.position, baked_position(second), frame.blend);
    posed.normal = mix(posed.normal, baked_normal(second), frame.blend);
  }
  ClipBounds bounds = load_clip_bounds(figure, clip);
  posed.position = bounds.centre + (posed.position * (2.0f / 65535.0f) - 1.0f) * bounds.reach;
  return posed;
}

/// The columns of an affine matrix.
struct Bone {
  vec3 x;
  vec3 y;
  vec3 z;
  vec3 origin;
};

KERNEL_FUNCTION Bone zero_bone() {
  Bone bone;
  bone.x = bone.y = bone.z = bone.origin = vec3(0.0f);
  return bone;
}

KERNEL_FUNCTION vec2 signed_halves(uint word) {
  return vec2(float(int(word << 16) >> 16), float(int(word) >> 16));
}

/// Returns `sum` plus `weight` times the bone at `address`: nine 16-bit entries that share a scale, and three floats.
KERNEL_FUNCTION Bone add_bone(Bone sum, Texels figure, uint address, float weight) {
  uvec4 entries = fetch(figure, address);
  uvec4 rest = fetch(figure, address + 1u);
  float unit = weight * uintBitsToFloat(rest.w & 0xFFFF0000u);
  vec2 straddling = signed_halves(entries.y);
  sum.x += vec3(signed_halves(entries.x), straddling.x) * unit;
  sum.y += vec3(straddling.y, signed_halves(entries.z)) * unit;
  sum.z += vec3(signed_halves(entries.w), signed_halves(rest.w).x) * unit;
  sum.origin += as_floats(rest) * weight;
  return sum;
}

KERNEL_FUNCTION FrameAddress bone_frame(Texels figure, uint table, uint clip, float phase, bool interpolate) {
  Motion motion = load_motion(figure, table, clip);
  return frame_address(motion, motion.elements * texels_per_bone, phase, interpolate);
}

KERNEL_FUNCTION Bone add_posed_bone(Bone sum, Texels figure, FrameAddress frame, bool interpolate, uint bone,
                                    float weight) {
  sum = add_bone(sum, figure, frame.first + bone * texels_per_bone, weight * (1.0f - frame.blend));
  if (interpolate) sum = add_bone(sum, figure, frame.second + bone * texels_per_bone, weight * frame.blend);
  return sum;
}

/// By the inverse transpose, up to its length: right under uneven and negative scale.
KERNEL_FUNCTION vec3 transform_normal(Bone bone, vec3 normal) {
  vec3 across = cross(bone.y, bone.z);
  vec3 turned = across * normal.x + cross(bone.z, bone.x) * normal.y + cross(bone.x, bone.y) * normal.z;
  float size = max(abs(turned.x), max(abs(turned.y), abs(turned.z)));
  return size > 0.0f ? turned * ((dot(bone.x, across) < 0.0f ? -1.0f : 1.0f) / size) : normal;
}

KERNEL_FUNCTION uint skin_texels(uint influences) {
  return 1u + (influences + 3u) / 4u;
}

/// The weighted sum of a vertex's bones. `skin` is the address of the level's bind positions, normals and influences.
/// `frame` counts from `bones`. With no influences, the level is rigid and follows the first bone.
KERNEL_FUNCTION Bone vertex_bone(Texels figure, Texels bones, FrameAddress frame, bool interpolate, uint skin,
                                 uint influences, uint vertex) {
  uint address = skin + vertex * skin_texels(influences);
  Bone bone = zero_bone();
  // The whole weight on bone 0. Returning early for a rigid level instead makes SwiftShader crash.
  uvec4 four = uvec4(0xFFFF0000u);
  KERNEL_UNROLL for (uint i = 0u; i < max(influences, 1u); ++i) {
    if (i % 4u == 0u && influences > 0u) four = fetch(figure, address + 1u + i / 4u);
    uint influence = word_of(four, i);
    float weight = float(int(influence >> 16)) * (1.0f / 65535.0f);
    if (weight > 0.0f) bone = add_posed_bone(bone, bones, frame, interpolate, influence & 0xFFFFu, weight);
  }
  return bone;
}

KERNEL_FUNCTION PosedVertex pose_skinned_vertex(Texels figure, Texels bones, FrameAddress frame, bool interpolate,
                                                uint skin, uint influences, uint vertex) {
  Bone bone = vertex_bone(figure, bones, frame, interpolate, skin, influences, vertex);
  uvec4 bind = fetch(figure, skin + vertex * skin_texels(influences));
  vec3 position = as_floats(bind);
  PosedVertex posed;
  posed.position = bone.x * position.x + bone.y * position.y + bone.z * position.z + bone.origin;
  posed.normal = transform_normal(bone, from_octahedral(unpackSnorm2x16(bind.w)));
  return posed;
}
