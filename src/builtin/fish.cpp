// A reef fish after the yellowtail snapper: a blue back, a yellow stripe that runs into a forked tail, a pale belly.
#include "builtin/figures.hpp"
#include "builtin/keying.hpp"
#include "builtin/sculptor.hpp"

namespace throng::builtin {
namespace fishes {
namespace {

constexpr float length = 0.4F;
constexpr float snout = length / 2;

/// In the order that they are added.
enum Joint : uint32_t { head, trunk, waist, hips, stalk, tail, left_fin, right_fin };
enum Paint : uint32_t { back, stripe, belly, fins, iris, pupil };

constexpr std::array<uint32_t, 6> spine{head, trunk, waist, hips, stalk, tail};
/// The z of each joint of the spine, and last of the tail's tips.
constexpr std::array spine_z{0.15F, 0.08F, 0.025F, -0.025F, -0.07F, -0.115F, -snout};
constexpr vec3 fin_root{0.0245F, -0.012F, 0.098F};

void add_rig(Sculptor& sculptor) {
  constexpr std::array names{"head", "trunk", "waist", "hips", "stalk", "tail"};
  for (const uint32_t joint : spine) {
    sculptor.add_joint(names[joint], joint == head ? std::nullopt : std::optional(joint - 1), {0, 0, spine_z[joint]});
  }
  sculptor.add_joint("fin.l", head, fin_root);
  sculptor.add_joint("fin.r", head, fin_root * vec3(-1, 1, 1));
}

void add_materials(Sculptor& sculptor) {
  const auto add_scales = [&](const char* role, Colour colour) {
    sculptor.add_material({.name = role, .base_colour = colour, .roughness = 0.45F, .role = role});
  };
  add_scales("back", {0.12F, 0.42F, 0.85F});
  add_scales("stripe", {0.95F, 0.68F, 0.03F});
  add_scales("belly", {0.9F, 0.92F, 0.95F});
  sculptor.add_material(
      {.name = "fins", .base_colour = {0.95F, 0.72F, 0.05F}, .roughness = 0.7F, .double_sided = true, .role = "fins"});
  sculptor.add_material({.name = "iris", .base_colour = {0.9F, 0.85F, 0.7F}, .roughness = 0.4F});
  sculptor.add_material({.name = "pupil", .base_colour = {0.005F, 0.005F, 0.01F}, .roughness = 0.25F});
}

Bond on_spine(const Sculptor& sculptor, float z) {
  return sculptor.bond_along(spine, {0, 0, z}, 0.022F);
}

void add_body(Sculptor& sculptor) {
  struct Station {
    float z, top, bottom, half_width;
  };
  constexpr std::array<Station, 11> stations{{{snout, -0.005F, -0.005F, 0},
                                              {0.191F, 0.007F, -0.014F, 0.008F},
                                              {0.168F, 0.026F, -0.025F, 0.016F},
                                              {0.135F, 0.043F, -0.037F, 0.0225F},
                                              {0.095F, 0.055F, -0.046F, 0.026F},
                                              {0.05F, 0.058F, -0.05F, 0.026F},
                                              {0, 0.051F, -0.045F, 0.022F},
                                              {-0.045F, 0.036F, -0.032F, 0.015F},
                                              {-0.085F, 0.018F, -0.017F, 0.008F},
                                              {-0.112F, 0.013F, -0.013F, 0.0045F},
                                              {-0.14F, 0, 0, 0}}};
  const auto from_top = [](float turn) { return std::min(turn, 1 - turn); };
  Loft body{.turns = {0, 0.07F, 0.14F, 0.205F, 0.26F, 0.34F, 0.42F, 0.5F, 0.58F, 0.66F, 0.74F, 0.795F, 0.86F, 0.93F}};
  for (const auto [z, top, bottom, half_width] : stations) {
    body.sections.push_back({{0, (top + bottom) / 2, z}, {half_width, (top - bottom) / 2}, on_spine(sculptor, z)});
  }
  body.material_at = [&](size_t section, float turn) {
    if (stations[section].z < -0.08F) return stripe;
    return from_top(turn) < 0.205F ? back : from_top(turn) < 0.26F ? stripe : belly;
  };
  // Darkest along the ridge, which takes the most light.
  body.shade_at = [&](size_t section, float turn) {
    if (stations[section].z < -0.08F) return vec3(1);
    return glm::mix(vec3(0.12F, 0.16F, 0.3F), vec3(1), glm::smoothstep(0.0F, 0.2F, from_top(turn)));
  };
  sculptor.add_loft(body);
}

/// Each ray is the z and y of its root, and then of its tip.
void add_upright_fin(Sculptor& sculptor, std::initializer_list<vec4> rays, vec3 root_shade) {
  std::vector<Rib> ribs;
  for (const vec4 ray : rays) {
    ribs.push_back(
        {{{0, ray.y, ray.x}, on_spine(sculptor, ray.x), root_shade}, {{0, ray.w, ray.z}, on_spine(sculptor, ray.z)}});
  }
  sculptor.add_plate(ribs, fins);
}

void add_upright_fins(Sculptor& sculptor) {
  add_upright_fin(sculptor,
                  {{0.098F, 0.052F, 0.098F, 0.052F},
                   {0.08F, 0.053F, 0.066F, 0.083F},
                   {0.05F, 0.055F, 0.03F, 0.08F},
                   {0.005F, 0.048F, -0.012F, 0.063F},
                   {-0.035F, 0.036F, -0.06F, 0.051F},
                   {-0.07F, 0.022F, -0.082F, 0.028F}},
                  {0.35F, 0.5F, 0.8F});
  add_upright_fin(
      sculptor,
      {{-0.012F, -0.039F, -0.04F, -0.063F}, {-0.04F, -0.03F, -0.06F, -0.045F}, {-0.07F, -0.02F, -0.08F, -0.026F}},
      vec3(0.85F));
  add_upright_fin(sculptor,
                  {{-0.106F, 0.013F, -0.148F, 0.047F},
                   {-0.112F, 0.008F, -snout, 0.071F},
                   {-0.114F, 0.004F, -0.17F, 0.028F},
                   {-0.115F, 0, -0.146F, 0},
                   {-0.114F, -0.004F, -0.17F, -0.028F},
                   {-0.112F, -0.008F, -snout, -0.068F},
                   {-0.106F, -0.013F, -0.148F, -0.045F}},
                  {0.9F, 0.8F, 0.8F});
}

/// The eye and the paired fins, on the left (1) or the right (-1).
void add_side(Sculptor& sculptor, float side) {
  const auto at = [=](vec3 left) { return left * vec3(side, 1, 1); };
  const auto add_fan = [&](vec3 root, Bond bond, std::initializer_list<vec3> rays) {
    std::vector<Rib> ribs;
    for (const vec3 ray : rays) ribs.push_back({{at(root), bond, vec3(0.8F)}, {at(root + ray), bond}});
    sculptor.add_plate(ribs, fins);
  };
  add_fan(fin_root, {side > 0 ? left_fin : right_fin},
          {{0.01F, 0.004F, -0.03F}, {0.02F, -0.006F, -0.062F}, {0.016F, -0.019F, -0.038F}, {0.007F, -0.016F, -0.016F}});
  add_fan({0.008F, -0.043F, 0.082F}, on_spine(sculptor, 0.08F),
          {{0.011F, -0.027F, -0.036F}, {0.002F, -0.008F, -0.034F}});

  // It looks a little forward, as the cheek does.
  const auto ring = [&](float out, float radius) {
    return Section{at(vec3(0.0156F, 0.011F, 0.16F) + out * vec3(0.96F, 0.2F, 0.22F)), vec2(radius), {head}};
  };
  sculptor.add_loft({.sections = {ring(0, 0.0098F), ring(0.003F, 0.0062F), ring(0.0044F, 0)},
                     .turns = even_turns(12),
                     .material_at = [](size_t section, float) { return section == 0 ? iris : pupil; }});
}

struct Stroke {
  float sweep;   ///< How far the tail's tips swing each way, in body lengths.
  float spread;  ///< Of the side fins, in radians.
  float scull;   ///< How far they beat.
};

/// A wave one body long runs down the spine. It is least just behind the head, and grows as a parabola to the tail.
Choreography beating(Stroke stroke) {
  return [=](float phase, std::span<JointPose> joints) {
    const auto sway = [&](float z) {
      const float along = (snout - z) / length;
      return stroke.sweep * length * (0.2F - 0.8F * along + 1.6F * along * along) * sine(phase - along);
    };
    joints[head].shift.x = sway(spine_z[head]);
    float heading = 0;
    for (const uint32_t joint : spine) {
      const float slope = (sway(spine_z[joint]) - sway(spine_z[joint + 1])) / (spine_z[joint] - spine_z[joint + 1]);
      joints[joint].angles.y = std::atan(slope) - heading;
      heading = std::atan(slope);
    }
    joints[left_fin].angles.y = -stroke.spread - stroke.scull * sine(phase);
    joints[right_fin].angles.y = stroke.spread - stroke.scull * sine(phase);
  };
}

}  // namespace
}  // namespace fishes

Source fish() {
  using namespace fishes;
  Sculptor sculptor;
  add_rig(sculptor);
  add_materials(sculptor);
  add_body(sculptor);
  add_upright_fins(sculptor);
  add_side(sculptor, 1);
  add_side(sculptor, -1);
  Source source = std::move(sculptor).finish();
  add_clip(source, {.name = "swim", .duration = 0.5F, .stride = {0, 0, 0.7F * length}, .share = 9},
           beating({0.11F, 0.3F, 0.25F}));
  add_clip(source, {.name = "dart", .duration = 0.2F, .stride = {0, 0, 0.9F * length}}, beating({0.18F, -0.15F, 0}));
  return source;
}

}  // namespace throng::builtin
