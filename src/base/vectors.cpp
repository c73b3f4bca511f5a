#include "base/vectors.hpp"

namespace throng {

Transform to_transform(const mat4& matrix) {
  mat3 axes(matrix);
  vec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  if (glm::determinant(axes) < 0) scale.x = -scale.x;
  for (int i = 0; i < 3; ++i) axes[i] = scale[i] != 0 ? axes[i] / scale[i] : vec3(0);
  // A flattened axis has no direction of its own; any that completes the frame gives the same matrix.
  for (int i = 0; i < 3; ++i) {
    if (scale[i] != 0) continue;
    const vec3 next = axes[(i + 1) % 3];
    const vec3 last = axes[(i + 2) % 3];
    const vec3 known = next + last;
    const vec3 across = glm::cross(known, std::abs(known.x) < 0.5F ? vec3(1, 0, 0) : vec3(0, 1, 0));
    axes[i] = normalize_or(glm::cross(next, last), normalize_or(across, mat3(1)[i]));
  }
  return {to_public(vec3(matrix[3])), to_public(glm::normalize(glm::quat_cast(axes))), to_public(scale)};
}

}  // namespace throng
