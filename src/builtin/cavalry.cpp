// A horse and its rider on one rig. The rider's hips hang from the horse's body, so that he is posed in its space.
#include "builtin/figures.hpp"
#include "builtin/soldier.hpp"

namespace throng::builtin {
namespace horsemen {
namespace {

using soldier::Armour;

/// Each leg is three joints: front left, front right, hind left, hind right.
enum Joint : uint32_t { body, neck, head, tail, first_leg, rider = first_leg + 12 };
enum Paint : uint32_t { coat = soldier::first_free_paint, mane };

constexpr vec3 body_pivot{0, 1.12F, -0.1F};
constexpr vec3 rider_origin{0, 0.56F, -0.05F};
constexpr vec2 leg_bones{0.58F, 0.4F};
constexpr Sole hoof{0.12F, -0.06F, 0.09F};
constexpr Gait trot{.seconds = 0.7F, .stride = 2.1F, .duty = 0.4F, .lift = 0.2F, .strike = 0, .push = 0.9F};

bool is_front(size_t leg) {
  return leg < 2;
}

vec3 leg_root(size_t leg) {
  return {0.15F * sides[leg % 2], hoof.ankle_y + leg_bones.x + leg_bones.y, is_front(leg) ? 0.38F : -0.6F};
}

vec3 below(size_t leg) {
  return leg_root(leg) * vec3(1, 0, 1);
}

void add_rig(Sculptor& sculptor) {
  sculptor.add_joint("horse", std::nullopt, body_pivot);
  sculptor.add_joint("horse.neck", body, {0, 1.25F, 0.45F});
  sculptor.add_joint("horse.head", neck, {0, 1.76F, 0.82F});
  sculptor.add_joint("horse.tail", body, {0, 1.32F, -0.83F});
  constexpr std::array names{"fore.l", "fore.r", "hind.l", "hind.r"};
  for (size_t leg = 0; leg < 4; ++leg) {
    const std::string name = names[leg];
    const uint32_t upper = sculptor.add_joint("leg." + name, body, leg_root(leg));
    const uint32_t lower = sculptor.add_joint("cannon." + name, upper, leg_root(leg) - vec3(0, leg_bones.x, 0));
    sculptor.add_joint("hoof." + name, lower, below(leg) + vec3(0, hoof.ankle_y, 0));
  }
}

Section at(float y, float z, vec2 radii, Bond bond) {
  return {{0, y, z}, radii, bond};
}

vec3 darker_below(size_t /*section*/, float turn) {
  return vec3(0.72F + 0.28F * cosine(turn));
}

void add_neck_and_head(Sculptor& sculptor, Armour armour) {
  const bool heavy = armour == Armour::heavy;
  sculptor.add_loft({.sections = {at(1.14F, 0.36F, {0.21F, 0.29F}, {body}), at(1.44F, 0.6F, {0.135F, 0.21F}, {neck}),
                                  at(1.67F, 0.76F, {0.095F, 0.135F}, {neck}), at(1.8F, 0.9F, {0.06F, 0.07F}, {head})},
                     .turns = even_turns(6),
                     .material = heavy ? uint32_t{soldier::team} : coat,
                     .shade_at = darker_below});
  sculptor.add_loft(
      {.sections = {at(1.83F, 0.8F, {0, 0}, {head}), at(1.77F, 0.87F, {0.1F, 0.115F}, {head}),
                    at(1.64F, 0.96F, {0.105F, 0.14F}, {head}), at(1.5F, 1.11F, {0.062F, 0.078F}, {head}),
                    at(1.42F, 1.17F, {0.068F, 0.078F}, {head}), at(1.385F, 1.195F, {0, 0}, {head})},
       .turns = even_turns(6, 0.5F),
       .material_at = [=](size_t section, float turn) -> uint32_t {
         return heavy && section < 3 && cosine(turn) > 0 ? uint32_t{soldier::steel} : coat;
       },
       .shade_at = [](size_t section, float turn) { return darker_below(section, turn) * (section > 3 ? 0.35F : 1); }});
  for (const float side : sides) {
    const auto ear = [&](float y, float radius) {
      return Section{{side * (0.055F + 0.2F * (y - 1.82F)), y, 0.86F}, vec2(radius), {head}};
    };
    sculptor.add_loft(
        {.sections = {ear(1.82F, 0.042F), ear(1.98F, 0)}, .turns = even_turns(3), .up = {0, 0, -1}, .material = coat});
    const auto eye = [&](float x, float radius) { return Section{{side * x, 1.72F, 0.965F}, vec2(radius), {head}}; };
    sculptor.add_loft(
        {.sections = {eye(0.08F, 0.028F), eye(0.108F, 0)}, .turns = even_turns(3), .material = human::eyes});
  }
  sculptor.add_loft({.sections = {at(1.4F, 0.24F, {0, 0}, {body}), at(1.58F, 0.46F, {0.05F, 0.085F}, {neck}),
                                  at(1.78F, 0.67F, {0.045F, 0.085F}, {neck}), at(1.88F, 0.85F, {0.035F, 0.05F}, {head}),
                                  at(1.8F, 0.99F, {0, 0}, {head})},
                     .turns = even_turns(4),
                     .material = mane});
}

void add_legs(Sculptor& sculptor, Armour armour) {
  for (size_t leg = 0; leg < 4; ++leg) {
    Column column{.corners = 5};
    if (armour == Armour::heavy) {
      column.bands = {{0.8F, {0.075F, 0.1F}, coat, 0.5F}};  // The caparison hides the rest.
    } else if (is_front(leg)) {
      column.bands = {{1.12F, {0.09F, 0.17F}, coat, 0.85F}, {0.82F, {0.078F, 0.105F}, coat, 0.8F}};
    } else {
      column.bands = {{1.16F, {0.12F, 0.22F}, coat, 0.85F}, {0.84F, {0.1F, 0.165F}, coat, 0.8F, 0.04F}};
    }
    column.bands.insert(column.bands.end(), {{0.52F, {0.052F, 0.064F}, coat, 0.6F, is_front(leg) ? 0 : -0.04F},
                                             {0.38F, {0.037F, 0.042F}, coat, 0.35F},
                                             {0.13F, {0.046F, 0.052F}, coat, 0.25F},
                                             {0, {0.068F, 0.078F}, coat, 0.12F, 0.02F},
                                             {0, {0, 0}, coat, 0.1F, 0.02F}});
    const auto upper = static_cast<uint32_t>(first_leg + 3 * leg);
    add_column(sculptor, column, below(leg), std::array{upper, upper + 1, upper + 2}, 0.05F);
  }
}

/// A cloth that hangs all round, and whose hem the legs push about.
void add_caparison(Sculptor& sculptor) {
  struct Tier {
    float y, width, front, back, shade, follows;
  };
  constexpr std::array<Tier, 5> tiers{{{1.42F, 0, 0.3F, -0.62F, 1, 0},
                                       {1.36F, 0.22F, 0.52F, -0.84F, 1, 0},
                                       {1.12F, 0.33F, 0.72F, -0.95F, 0.95F, 0},
                                       {0.68F, 0.35F, 0.72F, -0.97F, 0.75F, 0.4F},
                                       {0.58F, 0.36F, 0.73F, -0.98F, 0.9F, 0.45F}}};
  Sculptor::Sheet sheet{.columns = 12, .closed = true};
  sheet.material_at = [](size_t row, size_t) { return row == 3 ? soldier::trim : soldier::team; };
  for (const Tier& tier : tiers) {
    for (const float turn : even_turns(12, 0.5F)) {
      const float across = -glm::sign(sine(turn)) * std::sqrt(std::abs(sine(turn)));
      const uint32_t leg = (cosine(turn) > 0 ? 0 : 2) + (across > 0 ? 0 : 1);
      const float fold = tier.follows > 0 && sheet.corners.size() % 2 == 0 ? 0.75F : 1;
      sheet.corners.push_back({{tier.width * across, tier.y, glm::mix(tier.back, tier.front, (1 + cosine(turn)) / 2)},
                               {body, first_leg + 3 * leg, tier.follows * std::abs(cosine(turn))},
                               vec3(tier.shade * fold)});
    }
  }
  sculptor.add_sheet(sheet);
}

void add_barrel(Sculptor& sculptor) {
  sculptor.add_loft({.sections = {at(1.17F, -0.89F, {0, 0}, {body}), at(1.17F, -0.8F, {0.2F, 0.21F}, {body}),
                                  at(1.14F, -0.56F, {0.3F, 0.3F}, {body}), at(1.1F, -0.3F, {0.29F, 0.3F}, {body}),
                                  at(1.09F, 0.2F, {0.29F, 0.33F}, {body}), at(1.1F, 0.5F, {0.24F, 0.29F}, {body}),
                                  at(1.1F, 0.68F, {0, 0}, {body})},
                     .turns = even_turns(8, 0.5F),
                     .material_at = [](size_t section, float turn) -> uint32_t {
                       return section == 3 && cosine(turn) > -0.3F ? uint32_t{soldier::team} : coat;
                     },
                     .shade_at = darker_below});
}

void add_horse(Sculptor& sculptor, Armour armour) {
  const bool heavy = armour == Armour::heavy;
  sculptor.add_material({.name = "horse",
                         .base_colour = heavy ? Colour{0.42F, 0.4F, 0.38F} : Colour{0.26F, 0.1F, 0.035F},
                         .roughness = 0.6F,
                         .role = "horse"});
  sculptor.add_material(human::cloth("mane", {0.025F, 0.018F, 0.014F}));
  (heavy ? add_caparison : add_barrel)(sculptor);
  add_neck_and_head(sculptor, armour);
  add_legs(sculptor, armour);
  sculptor.add_loft(
      {.sections = {at(1.33F, -0.78F, {0.035F, 0.035F}, {body}), at(1.27F, -0.99F, {0.06F, 0.06F}, {tail}),
                    at(0.95F, -1.07F, {0.085F, 0.075F}, {tail}), at(0.55F, -1.06F, {0, 0}, {tail})},
       .turns = even_turns(4),
       .up = {1, 0, 0},
       .material = mane});
}

struct Mount {
  vec3 shift{0};
  vec3 body{0}, neck{0}, head{0}, tail{0};  ///< Angles.
  std::array<Foot, 4> hooves{{{below(0)}, {below(1)}, {below(2)}, {below(3)}}};
  human::Stance rider =
      soldier::at_ease({.hips = {0, 0.95F, 0},
                        .feet = {{{{0.38F, 0.24F, 0.16F}, -0.15F, 0.25F}, {{-0.38F, 0.24F, 0.16F}, -0.15F, -0.25F}}},
                        .splay = 1.2F});
  float thrown = 0;  ///< How far the rider has left the saddle, for the ground on the horse's right.
};

void pose(const Mount& mount, std::span<JointPose> joints) {
  joints[body] = {mount.body, mount.shift};
  joints[neck].angles = mount.neck;
  joints[head].angles = mount.head;
  joints[tail].angles = mount.tail;
  const quat to_body = glm::inverse(rotation_of(mount.body));
  for (size_t leg = 0; leg < 4; ++leg) {
    const Foot& foot = mount.hooves[leg];
    vec3 target = to_body * (ankle_of(foot, hoof) - body_pivot - mount.shift) + body_pivot - leg_root(leg);
    // A horse's shoulder slides over its ribs, which keeps a leg that bears weight straight.
    vec3 slide(0, 0, 0.2F * target.z);
    const float length = 0.995F * (leg_bones.x + leg_bones.y);
    const float hang = std::sqrt(std::max(length * length - std::pow(target.z - slide.z, 2.0F), 0.0F));
    slide.y = glm::clamp(target.y + hang, -0.1F, 0.08F) * (1 - glm::smoothstep(0.0F, 0.18F, foot.place.y));
    target -= slide;
    const Bend bend = reach(target, leg_bones, is_front(leg) ? 1 : -1, 0);
    const std::span chain = joints.subspan(first_leg + 3 * leg, 3);
    chain[0] = {.shift = slide, .turn = bend.upper};
    chain[1].turn = glm::inverse(bend.upper) * bend.lower;
    chain[2].turn = glm::inverse(bend.lower) * rotation_of({foot.pitch - mount.body.x, 0, 0});
  }
  human::pose(mount.rider, joints.subspan(rider));
  joints[rider].angles.y = mount.thrown * std::numbers::pi_v<float> / 2;
  joints[rider].shift += mount.thrown * vec3(-0.16F, 0.75F, -0.1F);
}

Mount idle(float phase) {
  Mount mount{.shift = {0.012F * sine(phase), 0, 0},
              .neck = {0.12F - 0.1F * cosine(phase), 0.12F * sine(phase), 0},
              .head = {0.05F * sine(3 * phase), 0, 0},
              .tail = {0, 0, 0.3F * sine(2 * phase)}};
  mount.rider = human::breathing(mount.rider, phase);
  return mount;
}

Mount march(float phase) {
  const float sunk = cosine(2 * phase - trot.duty);
  Mount mount{.shift = {0, -0.025F - 0.03F * sunk, 0},
              .body = {0.012F * sine(2 * phase), 0, 0.02F * sine(phase)},
              .neck = {0.14F + 0.05F * cosine(2 * phase - 0.55F), 0, 0},
              .head = {-0.08F, 0, 0},
              .tail = {0.45F + 0.12F * sine(2 * phase), 0, 0.14F * sine(phase)}};
  for (size_t leg = 0; leg < 4; ++leg) {
    mount.hooves[leg] = stepping(trot, phase + (leg == 0 || leg == 3 ? 0 : 0.5F), below(leg) * vec3(0.85F, 1, 1));
  }
  const float jolt = cosine(2 * phase - 0.55F);
  mount.rider.hips.y += 0.02F - 0.02F * jolt;
  mount.rider.back.x = 0.1F + 0.04F * jolt;
  mount.rider.head.x = -0.08F;
  mount.rider.hands[1].grip.x = 0.05F + 0.02F * jolt;
  return mount;
}

/// Up on its hind legs, pawing the air, while the rider leans to stay upright.
Mount rearing(float height, float phase) {
  const float pitch = -0.55F * height;
  const vec3 haunch = leg_root(2) * vec3(0, 1, 1) - body_pivot;
  Mount mount{.shift = haunch - rotation_of({pitch, 0, 0}) * haunch - height * vec3(0, 0.1F, 0.04F),
              .body = {pitch, 0, 0},
              .neck = {0.1F + 0.1F * height, 0.15F * height, 0},
              .tail = {0.7F * height, 0, 0.2F * sine(phase)}};
  for (size_t leg = 0; leg < 2; ++leg) {
    const float paw = sides[leg] * height * sine(2 * phase);
    mount.hooves[leg] = {below(leg) + height * vec3(0, 0.8F + 0.1F * paw, 0.12F + 0.12F * paw), 1.3F * height};
  }
  return mount;
}

Mount attack(float phase) {
  Mount mount = rearing(through<float>({{0, 0}, {0.28F, 0.4F}, {soldier::blow_phase, 0}, {1, 0}}, phase), phase);
  const float surge = through<float>({{0, 0}, {0.3F, -0.3F}, {0.56F, 1}, {1, 0}}, phase);
  mount.shift += surge * vec3(0, -0.03F, 0.12F);
  mount.neck += vec3(0.25F * surge, 0.15F, 0);
  mount.rider = soldier::thrusting(mount.rider, phase, 0.2F, 0.03F);
  return mount;
}

Mount cheer(float phase) {
  const float height = through<float>({{0, 0}, {0.3F, 0.9F}, {0.55F, 1}, {0.85F, 0}, {1, 0}}, phase);
  Mount mount = rearing(height, phase);
  mount.rider = soldier::cheering(mount.rider, phase);
  mount.rider.pelvis.x = -0.8F * mount.body.x;
  mount.rider.hands[1].grip.x -= mount.body.x;
  return mount;
}

constexpr float landing_phase = 0.76F;

/// It shies, goes down on its knees, and rolls on to its right side.
Mount die(float phase) {
  Mount shying = rearing(0.6F, 0.1F);
  shying.neck.x = -0.25F;
  shying.rider.back.x = -0.3F;

  Mount kneeling{.shift = {-0.08F, -0.36F, 0.05F}, .body = {0.25F, 0, 0.25F}, .neck = {0.2F, 0, 0}};
  kneeling.rider.back.x = 0.5F;
  kneeling.rider.hands[1].grip.x = 0.3F;

  Mount lying{.shift = {-0.3F, 0.31F - body_pivot.y, 0},
              .body = {0, 0, std::numbers::pi_v<float> / 2},
              .neck = {0.55F, 0, 0.25F},
              .head = {-0.3F, 0, 0},
              .tail = {0.5F, 0, -0.2F},
              .rider = {.head = {0, 0.6F, 0}},
              .thrown = 1};
  lying.rider.hands = {{{{0.6F, 1.1F, -0.03F}}, {{-0.68F, 1.35F, -0.05F}}}};
  for (size_t leg = 0; leg < 4; ++leg) {
    const bool upper = leg % 2 == 0;
    lying.hooves[leg] = {{upper ? 0.5F : 0.62F, upper ? 0.1F : 0, below(leg).z + (upper ? 0.25F : -0.15F)}, 0.4F};
  }
  Mount landed = lying;
  landed.body.z += 0.1F;
  landed.neck.z = -0.15F;
  landed.rider.back.x = 0.4F;
  landed.thrown = 0.85F;
  for (Foot& foot : landed.hooves) foot.place.y += 0.25F;
  return through<Mount>({{0, idle(0)}, {0.2F, shying}, {0.48F, kneeling}, {landing_phase, landed}, {0.96F, lying}},
                        phase);
}

Source cavalry(Armour armour) {
  Sculptor sculptor;
  add_rig(sculptor);
  human::add_body(sculptor, soldier::outfit(armour), body, rider_origin);
  add_horse(sculptor, armour);
  Source source = human::finish(std::move(sculptor));
  const auto add = [&](Clip clip, Mount (*mount_at)(float), Ending ending = Ending::loops) {
    const auto pose_at = [&](float phase, std::span<JointPose> joints) {
      pose(mount_at(phase), joints);
      if (ending == Ending::holds) joints[body].shift.y -= std::min(lowest_point(source, joints), 0.0F);
    };
    add_clip(source, std::move(clip), pose_at, ending, 40);
  };
  constexpr float attack_seconds = 1.4F;
  constexpr float die_seconds = 1.9F;
  add({.name = "idle", .duration = 4}, idle);
  add(travelling("march", trot), march);
  add({.name = "attack", .duration = attack_seconds, .events = {{"hit", soldier::blow_phase * attack_seconds}}},
      attack);
  add({.name = "die", .duration = die_seconds, .events = {{"fall", landing_phase * die_seconds}}, .share = 0}, die,
      Ending::holds);
  add({.name = "cheer", .duration = 2.2F}, cheer);
  return source;
}

}  // namespace
}  // namespace horsemen

Source light_cavalry() {
  return horsemen::cavalry(soldier::Armour::light);
}

Source heavy_cavalry() {
  return horsemen::cavalry(soldier::Armour::heavy);
}

}  // namespace throng::builtin
