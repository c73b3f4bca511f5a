// A gaunt figure in rags, with glowing eyes, that lurches on one good leg.
#include "builtin/figures.hpp"
#include "builtin/human.hpp"

namespace throng::builtin {
namespace zombies {
namespace {

using namespace human;

enum Cloth : uint32_t { shirt = first_free_paint, trousers };

constexpr Gait good_leg{
    .seconds = 1.4F, .stride = 0.9F, .duty = 0.64F, .lift = 0.08F, .strike = -0.2F, .push = 0.5F, .lead = -0.02F};
constexpr Gait bad_leg{
    .seconds = 1.4F, .stride = 0.9F, .duty = 0.56F, .lift = 0.03F, .strike = 0.1F, .push = 0.9F, .lead = -0.14F};
constexpr float attack_seconds = 1.2F;
constexpr float blow_phase = 0.52F;
constexpr float die_seconds = 1.5F;

Outfit outfit() {
  return {.skin = {0.3F, 0.38F, 0.24F},
          .hair = {0.04F, 0.04F, 0.035F},
          .eyes = {.name = "eyes", .base_colour = {0.2F, 0.15F, 0.02F}, .emissive = {1, 0.62F, 0.12F}},
          .gape = 0.045F,
          .lips = {0.018F, 0.029F},
          .materials = {cloth("shirt", {0.3F, 0.26F, 0.2F}), cloth("trousers", {0.06F, 0.075F, 0.11F})},
          .trunk = {{{{1.5F, {0.055F, 0.055F}, shirt, 0.5F},
                      {1.45F, {0.22F, 0.11F}, shirt, 1, -0.01F},
                      {1.29F, {0.185F, 0.135F}, shirt, 0.9F},
                      {1.13F, {0.155F, 0.11F}, shirt, 0.55F},
                      {1.05F, {0.185F, 0.135F}, shirt, 0.75F}},
                     8,
                     0.13F},
                    {{{1.14F, {0.13F, 0.09F}, skin, 0.4F},
                      {0.97F, {0.178F, 0.125F}, trousers, 0.75F},
                      {0.82F, {0, 0}, trousers, 0.5F}}}},
          .arm = {{{{1.495F, {0, 0}, shirt, 1, 0, -0.02F},
                    {1.43F, {0.062F, 0.07F}, shirt},
                    {1.3F, {0.06F, 0.066F}, shirt, 0.65F}},
                   6,
                   0.09F},
                  {{{1.36F, {0.042F, 0.046F}, skin, 0.5F},
                    {1.15F, {0.042F, 0.044F}, skin, 0.9F},
                    {0.91F, {0.028F, 0.028F}, skin},
                    {0.82F, {0.058F, 0.028F}, skin, 0.9F},
                    {0.72F, {0, 0}, skin, 0.45F, -0.05F}},
                   5}},
          .leg = {{{{0.97F, {0.083F, 0.105F}, trousers, 0.75F},
                    {0.51F, {0.066F, 0.076F}, trousers},
                    {0.35F, {0.068F, 0.076F}, trousers, 0.6F}},
                   6,
                   0.11F},
                  with_foot({{0.42F, {0.048F, 0.054F}, skin, 0.4F}}, skin)}};
}

/// Stoops `stance`, and lets its arms and head trail the body's sway.
Stance hunched(Stance stance, float phase) {
  stance.pelvis.x = 0.1F;
  stance.back = {0.3F + 0.06F * sine(2 * phase - 0.1F), 0.14F * cosine(phase), 0.08F - 0.13F * sine(phase)};
  stance.head = {-0.35F + 0.08F * sine(2 * phase - 0.3F), -0.1F * cosine(phase), 0.2F + 0.14F * sine(phase - 0.2F)};
  stance.hands[0].place = {0.2F + 0.04F * sine(phase - 0.2F), 1.66F + 0.05F * sine(2 * phase - 0.4F), 0.53F};
  stance.hands[1].place = {-0.29F + 0.05F * sine(phase - 0.3F), 1.42F + 0.08F * cosine(phase - 0.2F), 0.54F};
  return stance;
}

Stance standing(float phase) {
  Stance stance{.hips = {0.025F * sine(phase), 0.9F, -0.03F}};
  stance.feet = {{{{0.15F, 0, 0.12F}, 0, 0.1F}, {{-0.14F, 0, -0.16F}, 0, 0.25F}}};
  return hunched(stance, phase);
}

Stance idle(float phase) {
  Stance stance = standing(phase);
  stance.hands[0].place = {0.26F + 0.05F * sine(phase - 0.2F), 0.94F, 0.27F};
  stance.hands[1].place = {-0.26F + 0.05F * sine(phase - 0.3F), 0.92F, 0.22F};
  return stance;
}

Stance shamble(float phase) {
  Stance stance = striding(good_leg, phase, 0.035F, 0.08F);
  stance.hips += vec3(0.035F * sine(phase), -0.04F + 0.02F * sine(phase), 0);
  stance.feet = {stepping(good_leg, phase, {0.13F, 0, 0}), stepping(bad_leg, phase + 0.5F, {-0.13F, 0, 0})};
  stance.feet[1].yaw = 0.3F;
  return hunched(stance, phase);
}

Stance attack(float phase) {
  const Stance ready = standing(0);
  Stance reared = ready;
  reared.hips += vec3(0, 0.01F, -0.08F);
  reared.back = {-0.15F, -0.45F, 0};
  reared.head = {0, 0.35F, 0.1F};
  reared.hands = {{{{0.36F, 1.62F, 0.42F}}, {{-0.48F, 1.88F, 0.1F}}}};
  Stance lunged = ready;
  lunged.hips += vec3(0, -0.08F, 0.2F);
  lunged.back = {0.5F, 0.45F, 0};
  lunged.head = {-0.55F, -0.35F, 0};
  lunged.hands = {{{{0.3F, 1.45F, 0.42F}}, {{-0.15F, 1.66F, 0.54F}}}};
  lunged.feet[1].pitch = 0.5F;
  Stance raked = lunged;
  raked.back.x = 0.62F;
  raked.hands = {{{{0.3F, 1.2F, 0.3F}}, {{0, 1.2F, 0.42F}}}};
  return through<Stance>({{0, ready}, {0.36F, reared}, {blow_phase, lunged}, {0.66F, raked}, {1, ready}}, phase);
}

Stance hit(float phase) {
  const Stance ready = standing(0);
  Stance reeling = ready;
  reeling.hips += vec3(0, -0.04F, -0.14F);
  reeling.back = {-0.45F, 0.4F, -0.1F};
  reeling.head = {-0.5F, 0.3F, -0.2F};
  reeling.hands = {{{{0.55F, 1.4F, 0.35F}}, {{-0.42F, 1.25F, 0.42F}}}};
  reeling.feet[0].pitch = -0.35F;
  Stance slumped = ready;
  slumped.hips.y -= 0.06F;
  slumped.back.x = 0.5F;
  slumped.head.x = 0;
  return through<Stance>({{0, ready}, {0.2F, reeling}, {0.68F, slumped}, {1, ready}}, phase);
}

}  // namespace
}  // namespace zombies

Source zombie() {
  using namespace zombies;
  Sculptor sculptor;
  add_body(sculptor, outfit());
  Source source = finish(std::move(sculptor));
  Clip shambling = travelling("shamble", good_leg);
  shambling.share = 6;
  add_motion(source, {.name = "idle", .duration = 3.2F, .share = 2}, idle);
  add_motion(source, std::move(shambling), shamble);
  add_motion(source, {.name = "attack", .duration = attack_seconds, .events = {{"hit", blow_phase * attack_seconds}}},
             attack);
  add_motion(source, {.name = "hit", .duration = 0.7F, .share = 0}, hit, Ending::holds);
  add_motion(
      source, {.name = "die", .duration = die_seconds, .events = {{"fall", landing_phase * die_seconds}}, .share = 0},
      [](float phase) { return falling(standing(0), phase); }, Ending::holds);
  return source;
}

}  // namespace throng::builtin
