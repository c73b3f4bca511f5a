#include "stage/scene.hpp"
#include "throng/builtin.hpp"

namespace throng::test {
namespace {

Host& shared_host() {
  static std::weak_ptr<Host> host;
  if (host.expired()) {
    const auto made = std::make_shared<Host>(fixed_levels);
    keep_until_tests_end(made);
    host = made;
  }
  return *host.lock();
}

float fraction(double value) {
  return static_cast<float>(value - std::floor(value));
}

}  // namespace

const Baked& person() {
  static const Baked baked = [] {
    Source source = builtin_source("blocky").value();
    for (Material& material : source.materials) material.base_colour_map.reset();
    return Baked(source);
  }();
  return baked;
}

const Baked& slider() {
  static const Baked baked = [] {
    Source source = source_of({cube(vec3(0), 0.25F)});
    source.clips = {{"rightwards", 1, {moving(0, 1, {{0, 0, 0}, {2, 0, 0}})}},
                    {"upwards", 1, {moving(0, 1, {{0, 0, 0}, {0, 2, 0}})}},
                    {"leftmost", 1, {moving(0, 1, {{-2, 0, 0}, {-2, 0, 0}})}}};
    return Baked(source);
  }();
  return baked;
}

const Baked& block() {
  static const Baked baked(source_of({cube()}));
  return baked;
}

Transform slab(float side, Vec3 centre) {
  return {.position = {centre.x, centre.y - 0.05F, centre.z}, .scale = {side, 0.1F, side}};
}

std::vector<Transform> rows(uint32_t count, uint32_t columns, float spacing) {
  std::vector<Transform> transforms;
  for (uint32_t i = 0; i < count; ++i) {
    const vec2 cell(i % columns, i / columns);
    transforms.push_back({{(cell.x - static_cast<float>(columns - 1) / 2) * spacing, 0, -cell.y * spacing},
                          yaw(6.2832F * fraction(i * 0.61803398875))});
  }
  return transforms;
}

std::vector<Playback> mixed_clips(uint32_t count) {
  std::vector<Playback> playbacks;
  for (uint32_t i = 0; i < count; ++i)
    playbacks.push_back({.clip = i % 4, .offset = Seconds(2 * fraction(i * 0.75487766625)), .start = Seconds(0)});
  return playbacks;
}

testing::AssertionResult looks_like(const Picture& actual, const Picture& expected, double share, float tolerance) {
  const uint32_t count = differing(actual, expected, tolerance);
  if (expected.coverage() > 0 && count <= share * expected.coverage()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << count << " pixels differ; " << actual.coverage() << " are covered, and "
                                     << expected.coverage() << " should be";
}

testing::AssertionResult is_near(vec3 actual, vec3 expected, float tolerance) {
  if (glm::all(glm::lessThanEqual(glm::abs(actual - expected), vec3(tolerance)))) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it is " << actual.x << ", " << actual.y << ", " << actual.z << ", not "
                                     << expected.x << ", " << expected.y << ", " << expected.z;
}

Scene::Scene() : host(shared_host()), stage(host.stage) {}

void Scene::TearDown() {
  host.remove_views();
  remove_crowds();
  stage.record_update(host.commands(), host.next_frame(), Seconds(0)).value();
  host.finish();
}

CrowdId Scene::add(const Baked& baked, const std::vector<Transform>& transforms, const CrowdOptions& options) {
  const CrowdId crowd = stage.add_crowd(baked.figure, static_cast<uint32_t>(transforms.size()), options).value();
  stage.place(crowd, 0, transforms).value();
  return crowds_.emplace_back(crowd);
}

CrowdId Scene::add_people(uint32_t count, uint32_t columns, const CrowdOptions& options, float spacing) {
  const CrowdId crowd = add(person(), rows(count, columns, spacing), options);
  stage.play(crowd, 0, mixed_clips(count)).value();
  return crowd;
}

void Scene::play(CrowdId crowd, uint32_t member, Playback playback) {
  playback.start = playback.start.value_or(Seconds(0));
  stage.play(crowd, member, {&playback, 1}).value();
}

void Scene::remove_crowds() {
  // A test may have removed some itself.
  for (const CrowdId crowd : crowds_) static_cast<void>(stage.remove_crowd(crowd));
  crowds_.clear();
}

Picture Scene::draw_with(CrowdId crowd, const CrowdOptions& options, const Shot& shot) {
  stage.configure_crowd(crowd, options).value();
  return host.draw(shot);
}

}  // namespace throng::test
