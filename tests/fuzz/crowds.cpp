// A save of a stage's crowds, which lacks its checksum. What is restored is then read back, and sometimes updated.
#include <xxhash.h>

#include <bit>

#include "fuzz/target.hpp"
#include "throng/builtin.hpp"
#include "throng/renderer.hpp"

namespace throng::fuzz {
namespace {

/// Never destroyed, since the driver may have gone by the time that statics are.
Renderer& saving_renderer() {
  static auto* const renderer = new Renderer(Renderer::create({.width = 8, .height = 8}).value());  // NOLINT
  return *renderer;
}

std::span<const Figure> saved_figures() {
  static const std::vector figures(3, bake(builtin_source("light-infantry").value(), {.fps = 2}).value());
  return figures;
}

void remove_all(Stage& stage, const Restored& added) {
  for (const CrowdId crowd : added.crowds) stage.remove_crowd(crowd).value();
  for (const auto& [saved, palette] : added.palettes) stage.remove_palette(palette).value();
}

bool restore_crowds(std::string_view input) {
  const uint64_t sum = XXH3_64bits(input.data(), input.size());
  std::vector<uint8_t> bytes(input.begin(), input.end());
  std::ranges::copy(std::bit_cast<std::array<uint8_t, 8>>(sum), std::back_inserter(bytes));
  Stage& stage = saving_renderer().stage();
  const Result<Restored> restored = stage.restore(bytes, saved_figures());
  if (!accepted(restored)) return false;
  for (const CrowdId crowd : restored.value().crowds) accepted(stage.take_events(crowd));
  // A frame takes as long as a hundred restores.
  if (sum % 16 == 0) accepted(saving_renderer().update(restored.value().time + Seconds(0.1)));
  remove_all(stage, restored.value());
  return true;
}

std::vector<std::string> crowd_seeds() {
  Stage& stage = saving_renderer().stage();
  Restored all;
  for (const Figure& figure : saved_figures()) all.crowds.push_back(stage.add_crowd(figure, 3).value());
  const CrowdId people = all.crowds[0];
  const PaletteId red = stage.add_palette(std::array{RoleColour{"team", {1, 0, 0}}}).value();
  all.palettes.emplace_back(red, red);
  stage.dress(people, std::array{Look{{0.5F, 1, 1}, red}}).value();
  stage.gesture(people, std::array{Gesture{.clip = "guard"}}).value();
  stage.look_at(people, std::array{Gaze{.aims = true}}).value();
  stage.play(people, 0, std::array{Playback{.clip = "die", .repeat = Repeat::once, .fade = Seconds(1), .then = "idle"}})
      .value();
  stage.set_travel(people, 1, 1, true).value();
  stage.promote({people, 2}).value();
  stage.attach(all.crowds[1], 0, std::array{Attachment{{people, 0}, "head"}}).value();
  stage.remove_members(std::array{Member{all.crowds[1], 2}}).value();
  stage.add_swarm(all.crowds[2], {.half_size = {3, 2, 3}, .paces_clips = true}).value();
  std::vector<std::string> seeds;
  for (const double now : {0.0, 0.5}) {
    const auto answer = stage.save(all.crowds).value();
    saving_renderer().update(Seconds(now)).value();
    seeds.emplace_back(answer->value().begin(), answer->value().end() - 8);
  }
  remove_all(stage, all);
  return seeds;
}

const Target crowds_target("crowds", crowd_seeds, restore_crowds);

}  // namespace
}  // namespace throng::fuzz
