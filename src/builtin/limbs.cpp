#include "builtin/limbs.hpp"

namespace throng::builtin {

void add_column(Sculptor& sculptor, const Column& column, vec3 base, std::span<const uint32_t> chain, float blend) {
  const float side = glm::sign(base.x);
  Sculptor::Sheet sheet{.columns = column.corners, .closed = true};
  sheet.material_at = [&](size_t row, size_t) { return column.bands[row].material; };
  for (const Band& band : column.bands) {
    const vec3 centre = base + vec3(side * band.x, band.y, band.z);
    for (const float turn : even_turns(column.corners, 0.5F)) {
      vec3 offset(-band.radii.x * sine(turn), 0, band.radii.y * cosine(turn));
      if (&band == &column.bands.back() && sheet.corners.size() % 2 == 0) offset.y = -column.rags;
      const float hidden = side == 0 ? 0.7F * std::pow(sine(turn), 4.0F) : std::max(side * sine(turn), 0.0F);
      const float shade = band.shade * (1 - (band.radii.x > 0 ? 0.3F * hidden : 0));
      sheet.corners.push_back({centre + offset, sculptor.bond_along(chain, centre, blend), vec3(shade)});
    }
  }
  sculptor.add_sheet(sheet);
}

Bend reach(vec3 target, vec2 lengths, float forward, float splay) {
  const vec3 along = glm::normalize(target);
  const float distance = std::min(glm::length(target), lengths.x + lengths.y);
  const vec3 pole = forward * glm::cross(along, vec3(1, 0, 0)) + vec3(splay, 0, 0);
  const vec3 out = glm::normalize(pole - along * glm::dot(pole, along));
  const float to_joint = (distance * distance + lengths.x * lengths.x - lengths.y * lengths.y) / (2 * distance);
  const vec3 joint = along * to_joint + out * std::sqrt(std::max(lengths.x * lengths.x - to_joint * to_joint, 0.0F));
  const vec3 hinge = forward * glm::cross(out, along);
  const auto hanging = [&](vec3 bone) {
    const vec3 up = -glm::normalize(bone);
    return glm::quat_cast(mat3(hinge, up, glm::cross(hinge, up)));
  };
  return {hanging(joint), hanging(along * distance - joint)};
}

vec3 ankle_of(const Foot& foot, const Sole& sole) {
  const vec3 pivot(0, 0, foot.pitch > 0 ? sole.toe_z : sole.heel_z);
  const vec3 rolled = pivot + rotation_of({foot.pitch, 0, 0}) * (vec3(0, sole.ankle_y, 0) - pivot);
  return foot.place + rotation_of({0, foot.yaw, 0}) * rolled;
}

Foot stepping(const Gait& gait, float phase, vec3 home) {
  phase = glm::fract(phase);
  const float front = gait.lead + gait.stride * gait.duty / 2;
  if (phase < gait.duty) {
    const float t = phase / gait.duty;
    return {home + vec3(0, 0, front - gait.stride * phase),
            gait.strike * (1 - glm::smoothstep(0.0F, 0.25F, t)) + gait.push * glm::smoothstep(0.55F, 1.1F, t)};
  }
  // Over the ground it eases from one print to the next.
  const float t = (phase - gait.duty) / (1 - gait.duty);
  const float travelled = glm::mix(glm::smoothstep(0.0F, 1.0F, t), t, 0.2F);
  return {home + vec3(0, gait.lift * sine(std::pow(t, 0.8F) / 2), front + gait.stride * (travelled - phase)),
          glm::mix(gait.push, gait.strike, glm::smoothstep(0.15F, 0.95F, t))};
}

Clip travelling(std::string name, const Gait& gait) {
  return {.name = std::move(name),
          .duration = gait.seconds,
          .events = {{"footfall", 0}, {"footfall", gait.seconds / 2}},
          .stride = {0, 0, gait.stride}};
}

}  // namespace throng::builtin
