// A herring gull in flight, 1.4 m across: white, with a grey back, black wing tips and a yellow bill.
#include "builtin/figures.hpp"
#include "builtin/keying.hpp"
#include "builtin/sculptor.hpp"

namespace throng::builtin {
namespace birds {
namespace {

/// In the order that they are added.
enum Joint : uint32_t { trunk, head, tail, left_arm, left_hand, right_arm, right_hand };
enum Paint : uint32_t { plumage, wing, bill, eye };

constexpr vec3 shoulder{0.04F, 0.03F, 0.06F};
constexpr vec3 wrist{0.3F, 0.03F, 0.1F};

void add_rig(Sculptor& sculptor) {
  sculptor.add_joint("trunk", std::nullopt, vec3(0));
  sculptor.add_joint("head", trunk, {0, 0.01F, 0.14F});
  sculptor.add_joint("tail", trunk, {0, 0, -0.14F});
  sculptor.add_joint("arm.l", trunk, shoulder);
  sculptor.add_joint("hand.l", left_arm, wrist);
  sculptor.add_joint("arm.r", trunk, shoulder * vec3(-1, 1, 1));
  sculptor.add_joint("hand.r", right_arm, wrist * vec3(-1, 1, 1));
}

void add_materials(Sculptor& sculptor) {
  sculptor.add_material({.name = "plumage", .base_colour = {0.92F, 0.92F, 0.9F}, .roughness = 0.9F, .role = "plumage"});
  sculptor.add_material({.name = "wing", .base_colour = {0.9F, 0.9F, 0.9F}, .roughness = 0.9F, .role = "wing"});
  sculptor.add_material({.name = "bill", .base_colour = {0.95F, 0.62F, 0.05F}, .roughness = 0.5F});
  sculptor.add_material({.name = "eye", .base_colour = {0.01F, 0.01F, 0.01F}, .roughness = 0.3F});
}

void add_body(Sculptor& sculptor) {
  sculptor.add_loft({.sections = {{{0, 0.008F, 0.3F}, {0, 0}, {head}},
                                  {{0, 0.016F, 0.285F}, {0.006F, 0.009F}, {head}},
                                  {{0, 0.02F, 0.245F}, {0.01F, 0.012F}, {head}},
                                  {{0, 0.027F, 0.215F}, {0.028F, 0.031F}, {head}},
                                  {{0, 0.018F, 0.16F}, {0.037F, 0.039F}, {trunk, head, 0.6F}},
                                  {{0, -0.005F, 0.08F}, {0.06F, 0.06F}, {trunk}},
                                  {{0, -0.005F, -0.03F}, {0.057F, 0.056F}, {trunk}},
                                  {{0, 0.005F, -0.16F}, {0.032F, 0.024F}, {trunk, tail, 0.5F}},
                                  {{0, 0.01F, -0.275F}, {0.075F, 0.004F}, {tail}},
                                  {{0, 0.01F, -0.3F}, {0, 0}, {tail}}},
                     .turns = even_turns(8),
                     .material_at = [](size_t section, float) { return section < 2 ? bill : plumage; }});
}

/// The wing has a thickness, so that it can be grey above and white below.
void add_side(Sculptor& sculptor, float side) {
  struct Station {
    float x, leading, trailing, hand;
  };
  constexpr std::array<Station, 8> stations{{{0.03F, 0.1F, -0.09F, 0},
                                             {0.16F, 0.105F, -0.08F, 0},
                                             {wrist.x, 0.135F, -0.05F, 0.5F},
                                             {0.42F, 0.11F, -0.055F, 1},
                                             {0.52F, 0.065F, -0.07F, 1},
                                             {0.55F, 0.048F, -0.075F, 1},
                                             {0.64F, -0.015F, -0.095F, 1},
                                             {0.7F, -0.11F, -0.11F, 1}}};
  const uint32_t arm = side > 0 ? left_arm : right_arm;
  Loft loft{.turns = {0, 0.25F, 0.3F, 0.5F, 0.7F, 0.75F}, .material = wing};
  for (const auto [x, leading, trailing, hand] : stations) {
    const float chord = leading - trailing;
    loft.sections.push_back({{side * x, shoulder.y, (leading + trailing) / 2},
                             {chord / 2, chord * 0.06F},
                             x < shoulder.x ? Bond{trunk} : Bond{arm, arm + 1, hand}});
  }
  loft.shade_at = [&](size_t section, float turn) {
    if (stations[section].x > 0.53F) return vec3(0.03F);
    return turn == 0 ? vec3(0.36F, 0.4F, 0.47F) : vec3(1);
  };
  sculptor.add_loft(loft);
  sculptor.add_ball({side * 0.021F, 0.037F, 0.222F}, vec3(0.005F), {head}, eye, 4);
}

/// The wings keep a gull's crook, and sweep back as they rise. `beat` is how far the arms swing, in radians.
Choreography flying(float beat, float roll) {
  return [=](float phase, std::span<JointPose> joints) {
    for (const auto& [arm, side] : {std::pair(left_arm, 1.0F), std::pair(right_arm, -1.0F)}) {
      joints[arm].angles.z = side * (0.25F + beat * cosine(phase));
      joints[arm + 1].angles = {0, side * 0.3F * beat * (1 - sine(phase)),
                                side * (0.7F * beat * cosine(phase - 0.2F) - 0.4F)};
    }
    joints[trunk].shift.y = -0.03F * beat * cosine(phase);
    joints[trunk].angles.z = roll * sine(phase);
    joints[head].angles = {0.1F - 0.15F * beat * cosine(phase), 2 * roll * cosine(phase), -roll * sine(phase)};
    joints[tail].angles = {0.2F * beat * cosine(phase - 0.2F), 0, -2 * roll * cosine(phase)};
  };
}

}  // namespace
}  // namespace birds

Source bird() {
  using namespace birds;
  Sculptor sculptor;
  add_rig(sculptor);
  add_materials(sculptor);
  add_body(sculptor);
  add_side(sculptor, 1);
  add_side(sculptor, -1);
  Source source = std::move(sculptor).finish();
  add_clip(source, {.name = "flap", .duration = 0.4F}, flying(0.6F, 0));
  add_clip(source, {.name = "glide", .duration = 2.5F}, flying(0.04F, 0.1F));
  return source;
}

}  // namespace throng::builtin
