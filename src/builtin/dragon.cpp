// A red dragon in flight, 14 m across: a long neck and tail, tucked legs, and a bat's wings that bend at the wrist.
#include "builtin/figures.hpp"
#include "builtin/keying.hpp"
#include "builtin/sculptor.hpp"

namespace throng::builtin {
namespace dragons {
namespace {

/// In the order that they are added.
enum Joint : uint32_t {
  chest,
  neck,
  nape,
  head,
  jaw,
  hips,
  tail_root,
  tail_middle,
  tail_end,
  left_arm,
  left_hand,
  right_arm,
  right_hand,
  legs
};
enum Paint : uint32_t { hide, belly, wing, horn, eye };

constexpr std::array<uint32_t, 4> forwards{chest, neck, nape, head};
constexpr std::array<uint32_t, 5> backwards{chest, hips, tail_root, tail_middle, tail_end};
constexpr vec3 shoulder{0.5F, 0.38F, 1.25F};
constexpr vec3 elbow{2, 0.45F, 0.85F};
constexpr vec3 wrist{3.5F, 0.5F, 2};

void add_rig(Sculptor& sculptor) {
  sculptor.add_joint("chest", std::nullopt, {0, 0, 0.9F});
  sculptor.add_joint("neck", chest, {0, 0.12F, 2});
  sculptor.add_joint("nape", neck, {0, 0.5F, 3});
  sculptor.add_joint("head", nape, {0, 0.88F, 3.9F});
  sculptor.add_joint("jaw", head, {0, 0.7F, 4.2F});
  sculptor.add_joint("hips", chest, {0, 0, -0.3F});
  sculptor.add_joint("tail.1", hips, {0, 0, -1.5F});
  sculptor.add_joint("tail.2", tail_root, {0, -0.15F, -3});
  sculptor.add_joint("tail.3", tail_middle, {0, -0.12F, -4.4F});
  sculptor.add_joint("arm.l", chest, shoulder);
  sculptor.add_joint("hand.l", left_arm, wrist);
  sculptor.add_joint("arm.r", chest, shoulder * vec3(-1, 1, 1));
  sculptor.add_joint("hand.r", right_arm, wrist * vec3(-1, 1, 1));
  sculptor.add_joint("legs", hips, {0, -0.1F, -0.7F});
}

void add_materials(Sculptor& sculptor) {
  sculptor.add_material({.name = "hide", .base_colour = {0.36F, 0.03F, 0.025F}, .roughness = 0.55F, .role = "hide"});
  sculptor.add_material({.name = "belly", .base_colour = {0.8F, 0.5F, 0.18F}, .roughness = 0.6F, .role = "belly"});
  sculptor.add_material(
      {.name = "wing", .base_colour = {0.78F, 0.2F, 0.06F}, .roughness = 0.75F, .double_sided = true, .role = "wing"});
  sculptor.add_material({.name = "horn", .base_colour = {0.7F, 0.62F, 0.46F}, .roughness = 0.5F, .double_sided = true});
  sculptor.add_material({.name = "eye", .base_colour = {1, 0.8F, 0.1F}, .roughness = 0.3F});
}

Bond on_spine(const Sculptor& sculptor, vec3 at) {
  return at.z > 0.9F ? sculptor.bond_along(forwards, at, 0.45F) : sculptor.bond_along(backwards, at, 0.6F);
}

struct Station {
  float z, y, half_width, half_height;
};

constexpr std::array<Station, 19> stations{{{5.5F, 0.72F, 0, 0},
                                            {5.4F, 0.76F, 0.15F, 0.11F},
                                            {4.9F, 0.83F, 0.19F, 0.14F},
                                            {4.5F, 0.93F, 0.33F, 0.27F},
                                            {4.1F, 0.92F, 0.35F, 0.33F},
                                            {3.7F, 0.82F, 0.23F, 0.26F},
                                            {3.1F, 0.54F, 0.26F, 0.3F},
                                            {2.5F, 0.24F, 0.33F, 0.38F},
                                            {1.9F, 0.03F, 0.52F, 0.56F},
                                            {1.2F, -0.12F, 0.74F, 0.8F},
                                            {0.4F, -0.1F, 0.68F, 0.72F},
                                            {-0.3F, 0, 0.5F, 0.5F},
                                            {-0.9F, 0.02F, 0.5F, 0.48F},
                                            {-1.7F, -0.03F, 0.33F, 0.35F},
                                            {-2.6F, -0.12F, 0.23F, 0.25F},
                                            {-3.4F, -0.16F, 0.16F, 0.18F},
                                            {-4.2F, -0.13F, 0.11F, 0.12F},
                                            {-4.9F, -0.05F, 0.07F, 0.07F},
                                            {-5.5F, 0.03F, 0, 0}}};

void add_body(Sculptor& sculptor) {
  const auto from_top = [](float turn) { return std::min(turn, 1 - turn); };
  Loft body{.turns = {0, 0.12F, 0.25F, 0.37F, 0.5F, 0.63F, 0.75F, 0.88F}};
  for (const auto [z, y, half_width, half_height] : stations) {
    body.sections.push_back({{0, y, z}, {half_width, half_height}, on_spine(sculptor, {0, y, z})});
  }
  body.material_at = [&](size_t section, float turn) { return section > 3 && from_top(turn) > 0.37F ? belly : hide; };
  body.shade_at = [&](size_t, float turn) { return vec3(0.4F + 0.6F * glm::smoothstep(0.0F, 0.25F, from_top(turn))); };
  sculptor.add_loft(body);
  sculptor.add_loft({.sections = {{{0, 0.74F, 4.05F}, {0.28F, 0.2F}, {head}},
                                  {{0, 0.62F, 4.7F}, {0.19F, 0.1F}, {jaw}},
                                  {{0, 0.56F, 5.25F}, {0.12F, 0.06F}, {jaw}},
                                  {{0, 0.58F, 5.36F}, {0, 0}, {jaw}}},
                     .turns = even_turns(4),
                     .material = belly});
}

/// Spines down the back, and the spade at the tail's end.
void add_crest(Sculptor& sculptor) {
  for (size_t i = 4; i + 3 < stations.size(); ++i) {
    const auto ridge = [&](const Station& at, float rise) {
      return Corner{{0, at.y + 0.95F * at.half_height + rise, at.z}, on_spine(sculptor, {0, at.y, at.z}), vec3(0.45F)};
    };
    const Corner front = ridge(stations[i], 0);
    Corner peak = ridge(stations[i + 1], 0.2F + 0.45F * stations[i].half_height);
    peak.shade = vec3(1);
    Corner back = ridge(stations[i + 1], 0);
    back.position = glm::mix(back.position, front.position, 0.2F);
    sculptor.add_plate(std::array{Rib{front, front}, Rib{back, peak}}, wing);
  }
  const auto on_tail = [](float x, float y, float z) { return Corner{{x, y, z}, {tail_end}}; };
  const Corner root = on_tail(0, -0.04F, -4.9F);
  const Corner point = on_tail(0, 0.08F, -6);
  for (const float x : {0.5F, -0.5F}) {
    sculptor.add_plate(std::array{Rib{root, on_tail(x, 0.05F, -4.75F)}, Rib{point, point}}, wing);
  }
}

/// Each knot is a place on the left side and a radius.
void add_limb(Sculptor& sculptor, float side, std::initializer_list<vec4> knots, uint32_t sides, Paint paint,
              const std::function<Bond(vec3)>& bond_at, vec3 up = {0, 1, 0}) {
  Loft limb{.turns = even_turns(sides), .up = up, .material = paint};
  for (const vec4 knot : knots) limb.sections.push_back({vec3(knot) * vec3(side, 1, 1), vec2(knot.w), bond_at(knot)});
  limb.shade_at = [](size_t, float) { return vec3(0.8F); };
  sculptor.add_loft(limb);
}

void add_head_and_legs(Sculptor& sculptor, float side) {
  const auto on = [](Joint joint) { return [=](vec3) { return Bond{joint}; }; };
  add_limb(sculptor, side, {{0.17F, 1.1F, 4.3F, 0.11F}, {0.32F, 1.36F, 3.8F, 0.08F}, {0.36F, 1.72F, 3.3F, 0}}, 3, horn,
           on(head));
  add_limb(sculptor, side, {{0.28F, 0.85F, 4.2F, 0.09F}, {0.58F, 0.95F, 3.65F, 0}}, 3, horn, on(head));
  sculptor.add_ball({0.235F * side, 1.02F, 4.58F}, {0.06F, 0.055F, 0.13F}, {head}, eye, 4);
  add_limb(sculptor, side,
           {{0.3F, 0.05F, -0.8F, 0.3F},
            {0.6F, -0.4F, -0.65F, 0.33F},
            {0.68F, -0.88F, -0.75F, 0.17F},
            {0.6F, -0.85F, -1.6F, 0.1F},
            {0.62F, -1.12F, -2.05F, 0.15F},
            {0.62F, -1.35F, -2.4F, 0}},
           4, hide, on(legs), {1, 0, 0});
  add_limb(sculptor, side,
           {{0.45F, -0.25F, 1.45F, 0.26F},
            {0.7F, -0.9F, 0.95F, 0.14F},
            {0.55F, -1.15F, 1.6F, 0.1F},
            {0.55F, -1.5F, 1.6F, 0}},
           4, hide, on(chest), {1, 0, 0});
}

void add_wing(Sculptor& sculptor, float side) {
  // Bones and skin follow one rule, by distance from the body, so that they never part.
  const auto bond_at = [&](vec3 at) {
    const uint32_t arm = side > 0 ? left_arm : right_arm;
    if (at.x <= shoulder.x) return on_spine(sculptor, {0, 0, at.z});
    return Bond{arm, arm + 1, glm::smoothstep(wrist.x - 1.2F, wrist.x + 1.6F, at.x)};
  };
  const auto corner = [&](vec3 at, float shade) { return Corner{at * vec3(side, 1, 1), bond_at(at), vec3(shade)}; };

  // A spar runs from the leading edge by a knuckle to the trailing edge.
  using Spar = std::array<vec3, 3>;
  const std::array<Spar, 5> spars{{{shoulder, {0.45F, 0.3F, 0.1F}, {0.25F, 0.18F, -1.4F}},
                                   {elbow, {2.15F, 0.45F, -0.3F}, {2.1F, 0.2F, -1.55F}},
                                   {wrist, {4, 0.52F, 0.1F}, {4, 0.15F, -1.9F}},
                                   {wrist, {4.95F, 0.55F, 0.6F}, {5.8F, 0.2F, -1.2F}},
                                   {wrist, {5.4F, 0.55F, 1.7F}, {7, 0.3F, 0.35F}}}};
  for (size_t band = 0; band < 2; ++band) {
    std::vector<Rib> ribs;
    const auto add_rib = [&](const Spar& line, float shade) {
      const std::array shades{0.5F * shade, 0.85F * shade, shade};
      ribs.push_back({corner(line[band], shades[band]), corner(line[band + 1], shades[band + 1])});
    };
    for (size_t i = 0; i < spars.size(); ++i) {
      add_rib(spars[i], 0.6F);
      if (i + 1 == spars.size()) break;
      // Between two spars the skin billows, and its edge is scalloped.
      Spar between;
      for (size_t k = 0; k < 3; ++k) between[k] = (spars[i][k] + spars[i + 1][k]) / 2.0F;
      between[1].y += 0.1F;
      between[2] = glm::mix(between[2], between[1], 0.3F);
      add_rib(between, 1);
    }
    sculptor.add_plate(ribs, wing);
  }

  add_limb(sculptor, side,
           {vec4(shoulder - vec3(0.2F, 0.1F, 0), 0.34F), vec4(elbow, 0.17F), vec4(wrist, 0.14F),
            vec4(spars[4][1], 0.08F), vec4(spars[4][2], 0)},
           4, hide, bond_at);
  for (const Spar& spar : std::span(spars).subspan(1, 3)) {
    add_limb(sculptor, side, {vec4(spar[0], 0.09F), vec4(spar[1], 0.065F), vec4(spar[2], 0)}, 3, hide, bond_at);
  }
  add_limb(sculptor, side, {vec4(wrist, 0.11F), vec4(wrist + vec3(0.1F, 0, 0.65F), 0)}, 3, horn, bond_at);
}

struct Flight {
  float lift;  ///< The arms' mean angle above level, in radians.
  float beat;  ///< How far they swing each way.
  float sway;  ///< Of the tail, from side to side.
  float gape;
};

/// The hands trail the arms. The body rises on the downstroke, the neck holds the head level, and the tail follows.
Choreography flying(Flight flight) {
  return [=](float phase, std::span<JointPose> joints) {
    const float beat = flight.beat;
    const float stroke = phase + 0.04F * sine(phase);  // Quicker down than up.
    for (const auto& [arm, side] : {std::pair(left_arm, 1.0F), std::pair(right_arm, -1.0F)}) {
      joints[arm].angles = {0.2F * beat * sine(stroke), -0.15F * side * beat * sine(stroke),
                            side * (flight.lift + beat * cosine(stroke))};
      joints[arm + 1].angles.z = side * (0.9F * beat * cosine(stroke - 0.2F) - 0.25F);
    }
    joints[chest].shift.y = -0.5F * beat * cosine(phase - 0.05F);
    joints[chest].angles.x = -0.1F * beat * sine(phase);
    joints[neck].angles.x = -0.2F * beat * cosine(phase - 0.1F);
    joints[nape].angles = {0.1F * beat * sine(phase), -0.5F * flight.sway * sine(phase), 0};
    joints[head].angles.x = 0.08F + 0.2F * beat * cosine(phase - 0.1F);
    joints[jaw].angles.x = flight.gape * (1 + 0.3F * sine(phase));
    joints[legs].angles.x = 0.2F + 0.25F * beat * cosine(phase - 0.3F);
    float lag = 0;
    for (const uint32_t joint : std::span(backwards).subspan(1)) {
      lag += 0.13F;
      joints[joint].angles = {0.45F * lag * beat * cosine(phase - lag), 3 * lag * flight.sway * sine(phase - lag), 0};
    }
  };
}

}  // namespace
}  // namespace dragons

Source dragon() {
  using namespace dragons;
  Sculptor sculptor;
  add_rig(sculptor);
  add_materials(sculptor);
  add_body(sculptor);
  add_crest(sculptor);
  for (const float side : {1.0F, -1.0F}) {
    add_head_and_legs(sculptor, side);
    add_wing(sculptor, side);
  }
  Source source = std::move(sculptor).finish();
  add_clip(source, {.name = "glide", .duration = 3}, flying({.lift = 0.2F, .beat = 0.06F, .sway = 0.16F, .gape = 0}));
  add_clip(source, {.name = "flap", .duration = 1.5F},
           flying({.lift = 0.2F, .beat = 0.6F, .sway = 0.06F, .gape = 0.25F}));
  return source;
}

}  // namespace throng::builtin
