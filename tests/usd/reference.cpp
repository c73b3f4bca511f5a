// Prints where a stage has the vertices of some of a scene's members, for check.py to compare an export with.
// Usage: usd_reference SCENE.json FRAME CACHE_FOLDER
#include <fmt/core.h>

#include "throng/film.hpp"

namespace throng {
namespace {

constexpr double fps = 30;
constexpr uint32_t members_of_each_crowd = 6;

void print_member(Renderer& renderer, const StagedShot& staged, Member member, Seconds now) {
  Stage& stage = renderer.stage();
  const Identity who = staged.identify(member).value();
  if (!who.member || stage.member_state(member).value().hidden) return;
  const Pending<std::optional<Prop>> offer = stage.offer(member).value();
  renderer.update(now).value();
  stage.refuse_offer(member).value();
  const Prop& prop = offer->value().value();
  const auto& [place, turn, size] = prop.transform;
  fmt::print("{} {} {} {} {} {} {} {} {} {} {} {} {}", who.kind_name(), who.crowd.value(), *who.member,
             prop.origin.x + place.x, prop.origin.y + place.y, prop.origin.z + place.z, turn.w, turn.x, turn.y, turn.z,
             size.x, size.y, size.z);
  for (const Vec3& vertex : prop.mesh.positions) fmt::print(" {} {} {}", vertex.x, vertex.y, vertex.z);
  fmt::print("\n");
}

void print_scene(const char* file, int last_frame, const char* cache) {
  const Shot shot = Shot::load(read_scene(file).value(), {.loader = {.cache = cache}}).value();
  Renderer renderer = Renderer::create({.width = 16, .height = 16}).value();
  StagedShot staged = StagedShot::create(renderer.stage(), shot).value();
  for (int frame = staged.has_memory() ? 0 : last_frame; frame <= last_frame; ++frame) {
    staged.advance(Seconds(frame / fps)).value();
    renderer.update(Seconds(frame / fps)).value();
  }
  for (const CrowdId crowd : staged.all_crowds()) {
    const std::vector<Member> members = renderer.stage().members(crowd).value();
    for (size_t i = 0; i < members.size(); i += members.size() / members_of_each_crowd + 1)
      print_member(renderer, staged, members[i], Seconds(last_frame / fps));
  }
}

}  // namespace
}  // namespace throng

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  throng::print_scene(argv[1], std::stoi(argv[2]), argv[3]);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
