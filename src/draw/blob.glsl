// A blob shadow: an ellipse on the plane that the member stands on, darkest in the middle.

const float blob_darkness = 0.7;

struct Blob {
  vec3 centre;
  vec3 across;
  vec3 along;
  float radius;
  bool is_cast;
};

Blob blob_of(Member member) {
  Blob blob;
  blob.centre = place_point(member, vec3(crowd.blob.x, 0.0, crowd.blob.y));
  vec2 radii = member.scale.xz * crowd.blob.zw;
  blob.across = member.rotation[0] * radii.x;
  blob.along = member.rotation[2] * radii.y;
  if (crowd.ground.followed != 0u) {
    vec2 slope = ground_under(ground_heights(), crowd.ground, member.position - crowd_position()).xz;
    blob.across.y = dot(slope, blob.across.xz);
    blob.along.y = dot(slope, blob.along.xz);
  }
  blob.radius = max(abs(radii.x), abs(radii.y));
  blob.is_cast = camera_distance_squared(member_centre(member)) <= crowd.blob_distance_squared;
  return blob;
}
