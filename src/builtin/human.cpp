#include "builtin/human.hpp"

namespace throng::builtin::human {
namespace {

constexpr vec3 hips_pivot{0, 0.95F, 0};
constexpr vec3 shoulder{0.215F, 1.44F, 0};
constexpr vec3 hip{0.095F, 0.92F, 0};
constexpr vec2 arm_bones{0.29F, 0.31F};
constexpr vec2 leg_bones{0.41F, 0.41F};
constexpr Sole sole{0.1F, -0.07F, 0.18F};

vec3 on_side(vec3 left, float side) {
  return left * vec3(side, 1, 1);
}

void add_head(Sculptor& sculptor, const Outfit& outfit, uint32_t joint, vec3 origin) {
  // Each ring tilts, so that one is the hairline from brow to nape, and one the jaw.
  struct Ring {
    float y, tilt, z;
    vec2 radii;
    float shade;
  };
  constexpr std::array<Ring, 7> rings{{{1.81F, 0, 0.005F, {0, 0}, 1},
                                       {1.775F, 0.022F, 0.008F, {0.088F, 0.108F}, 1},
                                       {1.715F, 0.042F, 0.008F, {0.109F, 0.121F}, 0.9F},
                                       {1.665F, 0.075F, 0.008F, {0.104F, 0.117F}, 0.85F},
                                       {1.61F, 0.025F, 0.015F, {0.096F, 0.112F}, 1},
                                       {1.555F, -0.018F, 0.025F, {0.068F, 0.088F}, 0.8F},
                                       {1.47F, 0, -0.005F, {0.05F, 0.045F}, 0.4F}}};
  Sculptor::Sheet skull{.columns = 8, .closed = true};
  skull.material_at = [](size_t row, size_t) { return row < 3 ? hair : skin; };
  for (const Ring& ring : rings) {
    for (const float turn : even_turns(8, 0.5F)) {
      const vec3 place(-ring.radii.x * sine(turn), ring.y + ring.tilt * cosine(turn),
                       ring.z + ring.radii.y * cosine(turn));
      skull.corners.push_back({origin + place, {&ring == &rings.back() ? joint - 1 : joint}, vec3(ring.shade)});
    }
  }
  sculptor.add_sheet(skull);

  const auto at = [&](float x, float y, float z, vec3 shade = vec3(1)) {
    return Corner{origin + vec3(x, y, z), {joint}, shade};
  };
  for (const float side : sides) {
    const auto edge = [&](float x, float z) { return Rib{at(side * x, 1.697F, z), at(side * x, 1.673F, z)}; };
    const Rib inner = edge(0.024F, 0.121F);
    const Rib outer = edge(0.052F, 0.118F);
    sculptor.add_plate(side > 0 ? std::array{inner, outer} : std::array{outer, inner}, eyes);
  }
  const Corner bridge = at(0, 1.69F, 0.117F);
  sculptor.add_plate(std::array{Rib{bridge, at(-0.02F, 1.63F, 0.116F, vec3(0.7F))}, Rib{bridge, at(0, 1.635F, 0.143F)},
                                Rib{bridge, at(0.02F, 1.63F, 0.116F, vec3(0.7F))}},
                     skin);
  const auto lips = [&](float side) {
    const vec3 dark(0.3F, 0.1F, 0.1F);
    return Rib{at(side * outfit.lips.x, 1.606F, 0.118F, dark),
               at(side * outfit.lips.y, 1.606F - outfit.gape, 0.118F - 0.12F * outfit.gape, dark)};
  };
  sculptor.add_plate(std::array{lips(-1), lips(1)}, skin);
}

void add_limb(Sculptor& sculptor, std::array<const char*, 3> names, uint32_t parent, vec3 root, vec2 bones,
              std::span<const Column> layers, vec3 origin, size_t bound_joints) {
  const std::string suffix = root.x > 0 ? ".l" : ".r";
  const std::array drops{0.0F, bones.x, bones.x + bones.y};
  std::array<uint32_t, 3> chain{};
  for (size_t i = 0; i < chain.size(); ++i) {
    parent = chain[i] = sculptor.add_joint(names[i] + suffix, parent, origin + root - vec3(0, drops[i], 0));
  }
  for (const Column& layer : layers) {
    add_column(sculptor, layer, origin + vec3(root.x, 0, 0), std::span(chain).first(bound_joints), 0.04F);
  }
}

}  // namespace

Material cloth(const char* role, Colour colour) {
  return {.name = role, .base_colour = colour, .roughness = 0.9F, .role = role};
}

Column with_hand(std::vector<Band> bands, uint32_t material) {
  bands.insert(bands.end(), {{0.91F, {0.034F, 0.036F}, material, 0.8F},
                             {0.835F, {0.044F, 0.056F}, material},
                             {0.77F, {0, 0}, material, 0.85F}});
  return {std::move(bands), 5};
}

Column with_foot(std::vector<Band> bands, uint32_t material) {
  bands.insert(bands.end(), {{0.115F, {0.052F, 0.06F}, material, 0.65F},
                             {0.055F, {0.06F, 0.135F}, material, 1, 0.05F},
                             {0, {0.062F, 0.144F}, material, 0.55F, 0.055F},
                             {0, {0, 0}, material, 0.4F, 0.055F}});
  return {std::move(bands), 6};
}

void add_body(Sculptor& sculptor, const Outfit& outfit, std::optional<uint32_t> mount, vec3 origin) {
  sculptor.add_material({.name = "skin", .base_colour = outfit.skin, .roughness = 0.7F, .role = "skin"});
  sculptor.add_material(cloth("hair", outfit.hair));
  sculptor.add_material(outfit.eyes);
  for (const Material& material : outfit.materials) sculptor.add_material(material);

  const uint32_t first = sculptor.add_joint("hips", mount, origin + hips_pivot);
  sculptor.add_joint("spine", first + hips, origin + vec3(0, 1.06F, 0));
  sculptor.add_joint("chest", first + spine, origin + vec3(0, 1.22F, 0));
  sculptor.add_joint("head", first + chest, origin + head_pivot);
  for (const Column& layer : outfit.trunk) {
    add_column(sculptor, layer, origin, std::array{first + hips, first + spine, first + chest}, 0.07F);
  }
  add_head(sculptor, outfit, first + head, origin);
  // A hand's joint turns only what it holds.
  for (const float side : sides) {
    add_limb(sculptor, {"arm", "forearm", "hand"}, first + chest, on_side(shoulder, side), arm_bones, outfit.arm,
             origin, 2);
  }
  for (const float side : sides) {
    add_limb(sculptor, {"thigh", "shin", "foot"}, first + hips, on_side(hip, side), leg_bones, outfit.leg, origin, 3);
  }
}

Source finish(Sculptor&& sculptor) {
  Source source = std::move(sculptor).finish();
  for (const char* name : {"head", "hand.l", "hand.r"}) source.sockets.push_back({name, name});
  return source;
}

void Stance::hold_hands(vec3 left) {
  for (size_t i = 0; i < 2; ++i) hands[i].place = on_side(left, sides[i]);
}

void pose(const Stance& stance, std::span<JointPose> joints) {
  const quat pelvis = rotation_of(stance.pelvis);
  const quat half_back = rotation_of(stance.back / 2.0F);
  joints[hips] = {.shift = stance.hips - hips_pivot, .turn = pelvis};
  joints[spine].turn = joints[chest].turn = half_back;
  joints[head].angles = stance.head;

  const auto set_limb = [&](size_t first, const Bend& bend, quat parent, vec3 end_angles) {
    joints[first].turn = bend.upper;
    joints[first + 1].turn = glm::inverse(bend.upper) * bend.lower;
    joints[first + 2].turn = glm::inverse(parent * bend.lower) * rotation_of(end_angles);
  };
  for (size_t i = 0; i < 2; ++i) {
    const float side = sides[i];
    const Hand& hand = stance.hands[i];
    set_limb(left_arm + 3 * i, reach(hand.place - on_side(shoulder, side), arm_bones, -1, 0.6F * side),
             pelvis * half_back * half_back, hand.grip);
    const Foot& foot = stance.feet[i];
    const vec3 ankle = glm::inverse(pelvis) * (ankle_of(foot, sole) - stance.hips) + hips_pivot;
    set_limb(left_leg + 3 * i, reach(ankle - on_side(hip, side), leg_bones, 1, stance.splay * side), pelvis,
             {foot.pitch, foot.yaw, 0});
  }
}

Stance striding(const Gait& gait, float phase, float dip, float low) {
  const float swing = cosine(phase);
  Stance stance{.hips = {0.018F * sine(phase), 0.94F - dip * (1 + cosine(2 * (phase - low))) / 2, 0},
                .pelvis = {0.03F, -0.11F * swing, 0.03F * sine(phase)},
                .back = {0.04F, 0.24F * swing, -0.04F * sine(phase)},
                .head = {-0.04F, -0.12F * swing, 0},
                .splay = 0.05F};
  for (size_t i = 0; i < 2; ++i) {
    stance.feet[i] = stepping(gait, phase + 0.5F * static_cast<float>(i), {0.095F * sides[i], 0, 0});
    const float ahead = -sides[i] * cosine(phase - 0.03F);
    stance.hands[i].place = {0.27F * sides[i], 0.885F + (0.03F + 0.04F * ahead) * ahead, 0.06F + 0.22F * ahead};
  }
  return stance;
}

Stance breathing(Stance stance, float phase) {
  stance.hips.x += 0.014F * sine(phase);
  stance.back += vec3(0.018F * sine(2 * phase), 0.04F * cosine(phase), 0.03F * sine(phase));
  stance.head += vec3(-0.02F * sine(2 * phase), 0.2F * sine(phase + 0.1F), 0);
  return stance;
}

Stance falling(const Stance& from, float phase) {
  Stance struck = from;
  struck.hips += vec3(0, -0.05F, -0.09F);
  struck.back = {-0.4F, 0.25F, 0};
  struck.head = {-0.45F, 0, 0.1F};
  struck.hands = {{{{0.45F, 1.2F, 0.3F}, {-0.3F, 0.5F, 0}}, {{-0.5F, 1.3F, 0.2F}, {-0.3F, 0, 0.2F}}}};

  Stance buckled = struck;
  buckled.hips = {0.02F, 0.56F, -0.27F};
  buckled.pelvis = {-0.15F, 0.1F, 0};
  buckled.back = {0.4F, 0.1F, 0.1F};
  buckled.head = {0.4F, 0, 0};
  buckled.hands = {{{{0.35F, 1.15F, 0.4F}, {-0.5F, 0.3F, 0}}, {{-0.4F, 1.2F, 0.35F}, {-0.9F, 0, 0.2F}}}};

  constexpr float flat = -std::numbers::pi_v<float> / 2;
  Stance lying{.hips = {0, 0.13F, -0.42F},
               .pelvis = {flat, 0, 0},
               .head = {0, 0.7F, 0},
               .hands = {{{{0.62F, 1.08F, -0.05F}, {flat, 0, 0}}, {{-0.7F, 1.3F, -0.06F}, {flat, 0.2F, 0}}}},
               .feet = {{{{0.2F, 0.02F, 0.44F}, -1.1F, 0.4F}, {{-0.17F, 0, 0.33F}, -0.7F, -0.4F}}},
               .splay = 0.6F};
  Stance landed = lying;
  landed.back.x = 0.12F;
  landed.head = {0.4F, 0.1F, 0};
  landed.hold_hands({0.5F, 1.3F, 0.35F});
  Stance bounced = lying;
  bounced.hips.y += 0.04F;
  bounced.head.y = 0.4F;
  for (Foot& foot : bounced.feet) foot.place.y += 0.08F;
  return through<Stance>(
      {{0, from}, {0.14F, struck}, {0.46F, buckled}, {landing_phase, landed}, {0.83F, bounced}, {0.96F, lying}}, phase);
}

void add_motion(Source& source, Clip clip, const std::function<Stance(float phase)>& stance_at, Ending ending) {
  const auto pose_at = [&](float phase, std::span<JointPose> joints) {
    pose(stance_at(phase), joints);
    if (ending == Ending::holds) joints[hips].shift.y -= std::min(lowest_point(source, joints), 0.0F);
  };
  add_clip(source, std::move(clip), pose_at, ending);
}

}  // namespace throng::builtin::human
