// Levels below triangles. A point stands for a patch of the surface: it has the patch's centre, and the spread of
// its normals as an ellipsoid (Heitz et al., "The SGGX microflake distribution", 2015). The ellipsoid gives the
// area that the patch shows in any direction, and the normals that are seen there.
//
// The levels have 2^k points, down to one. Point i of a level of n has the number n - 1 + i in its figure.

KERNEL_CONSTANT uint swatch_faces = 6u;
KERNEL_CONSTANT uint swatches_per_face = 8u;
KERNEL_CONSTANT uint swatch_texels_per_point = swatch_faces * swatches_per_face / 2u;

/// A frame opens with its coverage texel.
KERNEL_FUNCTION uint point_frame_texels(uint points) {
  return 1u + (points + 1u) / 2u;
}

KERNEL_FUNCTION uvec2 load_point(Texels figure, uint frame, uint point) {
  return half_of(fetch(figure, frame + 1u + point / 2u), point);
}

/// One clip's share of a member's points.
struct PointTrack {
  FrameAddress frame;
  vec3 corner;  // Of the clip's cube, times the track's weight.
  float step;   // Likewise, the size of one unit of a stored position.
  float area_unit;
};

KERNEL_FUNCTION PointTrack point_track(Texels figure, uint table, uint clip, float phase, bool interpolate,
                                       float weight) {
  Motion motion = load_motion(figure, table, clip);
  ClipBounds bounds = load_clip_bounds(figure, clip);
  PointTrack track;
  track.frame = frame_address(motion, point_frame_texels(motion.elements), phase, interpolate);
  track.corner = (bounds.centre - bounds.reach) * weight;
  track.step = bounds.reach * (2.0f / 1023.0f) * weight;
  track.area_unit = motion.area_unit;
  return track;
}

struct PosedPoint {
  vec3 position;
  uint shape;  // The nearer frame's.
};

KERNEL_FUNCTION PosedPoint pose_point(Texels figure, PointTrack track, bool interpolate, uint point) {
  uvec2 first = load_point(figure, track.frame.first, point);
  PosedPoint posed;
  posed.position = unpack_10_bits(first.x);
  posed.shape = first.y;
  if (interpolate) {
    uvec2 second = load_point(figure, track.frame.second, point);
    posed.position = mix(posed.position, unpack_10_bits(second.x), track.frame.blend);
    posed.shape = track.frame.blend < 0.5f ? first.y : second.y;
  }
  posed.position = track.corner + posed.position * track.step;
  return posed;
}

/// The ellipsoid's Cholesky factor L, in the level's area unit: six 5-bit entries and a 2-bit exponent.
struct PointShape {
  vec3 diagonal;
  vec3 below;  // yx, zx, zy
  float scale;
};

KERNEL_FUNCTION PointShape unpack_shape(uint word) {
  PointShape shape;
  shape.diagonal = vec3(float(int(word & 31u)), float(int((word >> 5) & 31u)), float(int((word >> 10) & 31u)));
  shape.below = 2.0f * vec3(float(int(word << 12) >> 27), float(int(word << 7) >> 27), float(int(word << 2) >> 27));
  shape.scale = uintBitsToFloat((127u - (word >> 30)) << 23);
  return shape;
}

/// L transposed, times `towards`. Its length is the area seen from that direction, times the length of `towards`.
KERNEL_FUNCTION vec3 shape_seen_from(PointShape shape, vec3 towards) {
  vec3 sheared = vec3(shape.below.x * towards.y + shape.below.y * towards.z, shape.below.z * towards.z, 0.0f);
  return (shape.diagonal * towards + sheared) * shape.scale;
}

/// The normal seen at `offset`, in [-1, 1], from the point's centre. Not of unit length.
KERNEL_FUNCTION vec3 visible_normal(PointShape shape, vec3 towards, vec2 offset) {
  vec3 axis = normalize(shape_seen_from(shape, towards) + vec3(0.0f, 0.0f, 1e-20f));
  // Any frame round the axis will do (Duff et al., "Building an orthonormal basis, revisited", 2017).
  float side = axis.z >= 0.0f ? 1.0f : -1.0f;
  float a = -1.0f / (side + axis.z);
  float b = axis.x * axis.y * a;
  vec3 right = vec3(1.0f + side * axis.x * axis.x * a, side * b, -side * axis.x);
  vec3 up = vec3(b, side + axis.y * axis.y * a, -axis.y);
  // Squares round the centre go to circles of the same share of the area.
  vec2 disc = offset * (max(abs(offset.x), abs(offset.y)) / max(length(offset), 1e-6f));
  vec3 u = right * disc.x + up * disc.y + axis * sqrt(max(1.0f - dot(disc, disc), 0.0f));
  return shape.diagonal * u + vec3(0.0f, shape.below.x * u.x, shape.below.y * u.x + shape.below.z * u.y);
}

/// Points hide one another differently from the surface that they stand for. The bake measures the factor on their
/// areas that makes up for it, and fits it over the unit direction as a sum of these eight terms.
struct CoverageTerms {
  vec4 first;
  vec4 second;
};

KERNEL_FUNCTION CoverageTerms coverage_terms(vec3 d) {
  CoverageTerms terms;
  terms.first = vec4(d * d, abs(d.y));
  terms.second = vec4(d.x * d.y, d.y * d.z, d.x * d.z, abs(d.x) + abs(d.z));
  return terms;
}

KERNEL_CONSTANT float coverage_weight_unit = 1.0f / 2048.0f;

KERNEL_FUNCTION float coverage_factor(Texels figure, PointTrack track, vec3 direction) {
  uvec4 weights = fetch(figure, track.frame.blend < 0.5f ? track.frame.first : track.frame.second);
  CoverageTerms terms = coverage_terms(direction);
  float sum = dot(terms.first, vec4(signed_halves(weights.x), signed_halves(weights.y))) +
              dot(terms.second, vec4(signed_halves(weights.z), signed_halves(weights.w)));
  return max(sum * coverage_weight_unit, 0.0f);
}

/// What a point looks like from the unit `direction`: one of the swatches that its patch shows to that side.
/// `face_choice` and `swatch_choice` are in [0, 1); over all their values the swatches average to the patch.
KERNEL_FUNCTION uvec2 load_swatch(Texels figure, uint swatches, uint point_number, vec3 direction, float face_choice,
                                  float swatch_choice) {
  vec3 share = direction * direction;
  uint face = direction.z < 0.0f ? 5u : 4u;
  if (face_choice < share.x + share.y) face = direction.y < 0.0f ? 3u : 2u;
  if (face_choice < share.x) face = direction.x < 0.0f ? 1u : 0u;
  uint index = face * swatches_per_face + uint(int(swatch_choice * float(swatches_per_face)));
  return half_of(fetch(figure, swatches + point_number * swatch_texels_per_point + index / 2u), index);
}
