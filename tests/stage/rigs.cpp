#include "stage/rigs.hpp"

namespace throng::test {
namespace {

constexpr vec3 z_axis(0, 0, 1);

Source limb_source() {
  Source source = arm(9, 16);
  source.nodes.push_back({.name = "tip", .parent = 1, .rest = {.position = {0, 1, 0}}});
  source.sockets = {{"elbow", "elbow"}, {"hand", "tip"}};
  source.clips.push_back({"swing", 4, {turning(1, 4, z_axis, {0, 45, 0, -45, 0})}});
  source.clips.push_back({"held", 1, {turning(1, 1, z_axis, {-15, -15})}});
  return source;
}

}  // namespace

const Baked& limb(Method method) {
  static const Baked bones(limb_source(), {.method = Method::bones});
  static const Baked vertices(limb_source(), {.method = Method::vertices});
  return method == Method::vertices ? vertices : bones;
}

Source limb_at(float degrees) {
  Source source = limb_source();
  source.clips.clear();
  source.nodes[1].rest.rotation = turn(z_axis, degrees);
  return source;
}

vec3 hand_at(float degrees) {
  return {-std::sin(glm::radians(degrees)), 1 + std::cos(glm::radians(degrees)), 0};
}

vec3 hand_in_mid_fade(Encoding encoding) {
  return encoding == Encoding::bones ? hand_at(15) : (hand_at(45) + hand_at(-15)) / 2.0F;
}

const Baked& walker() {
  static const Baked baked([] {
    Source source = source_of({cube(vec3(0), 0.25F)});
    source.nodes.push_back({.name = "top", .parent = 0, .rest = {.position = {0, 0.5F, 0}}});
    source.sockets = {{"top", "top"}};
    const auto on_the_spot = [](const char* name, float duration, float stride) {
      return Clip{name, duration, {moving(0, duration, {vec3(0), vec3(0)})}, {}, {0, 0, stride}};
    };
    source.clips = {on_the_spot("stroll", 1, 0.5F), on_the_spot("idle", 1, 0), on_the_spot("run", 0.5F, 1)};
    return source;
  }());
  return baked;
}

Shot front(Seconds now, Output output) {
  return {.sight = {.eye = {0, 1, 10}, .flat_height = 4, .far_plane = 100},
          .view = {.width = 192, .height = 128, .motion = output == Output::motion},
          .output = output,
          .now = now};
}

Shot from_afar(Seconds now, Output output) {
  Shot shot = front(now, output);
  shot.sight.flat_height = 32;
  return shot;
}

CrowdStats stats_of(const Picture& picture, CrowdId crowd) {
  for (const CrowdStats& stats : picture.stats.crowds) {
    if (stats.crowd == crowd && stats.view == picture.view) return stats;
  }
  return {};
}

Member Rigs::add_one(const Baked& baked, const Transform& transform, const CrowdOptions& options) {
  return {add(baked, {transform}, options)};
}

void Rigs::place(Member member, const Transform& transform) {
  stage.place(member.crowd, member.index, {&transform, 1}).value();
}

void Rigs::attach(Member item, const Attachment& attachment) {
  stage.attach(item.crowd, item.index, {&attachment, 1}).value();
}

Member Rigs::equip(Member parent) {
  const Member item = add_one(block());
  attach(item, {parent, "hand", grip});
  return item;
}

void Rigs::advance(Seconds now) {
  stage.record_update(host.commands(), host.next_frame(), now).value();
  host.finish();
}

Picture Rigs::only(Member member, Picture picture) {
  for (Pixel& pixel : picture.pixels) {
    if (pixel.id != 0 && stage.member_with_id(pixel.id) != member) pixel = {};
  }
  return picture;
}

testing::AssertionResult Rigs::is_drawn_at(Member member, const Shot& shot, dvec3 expected, float tolerance) {
  const Picture picture = only(member, host.draw(shot));
  if (picture.coverage() == 0) return testing::AssertionFailure() << "it is not drawn at " << shot.now.count() << " s";
  const glm::dvec2 miss =
      (picture.centroid() - shot.sight.place_of(shot.view, expected)) * (shot.sight.flat_height / shot.view.height);
  if (glm::length(miss) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "at " << shot.now.count() << " s it is " << miss.x
                                     << " m right of its place, and " << miss.y << " m below";
}

}  // namespace throng::test
