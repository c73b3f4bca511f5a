// Equipment on a real rig.
#include "source/evaluate.hpp"
#include "stage/rigs.hpp"
#include "throng/formats.hpp"

namespace throng::test {
namespace {

using Knight = Rigs;

/// Half way between two clips, joint by joint, with the source's own keys.
mat4 blended_node(const Source& source, uint32_t node, const NodePoses& a, const NodePoses& b) {
  const Transform& from = a.local[node];
  const Transform& to = b.local[node];
  const mat4 local = to_matrix({to_public(glm::mix(to_glm(from.position), to_glm(to.position), 0.5F)),
                                to_public(glm::slerp(to_glm(from.rotation), to_glm(to.rotation), 0.5F)),
                                to_public(glm::mix(to_glm(from.scale), to_glm(to.scale), 0.5F))});
  const std::optional<uint32_t> parent = source.nodes[node].parent;
  return parent ? blended_node(source, *parent, a, b) * local : local;
}

TEST_F(Knight, TheAxeStaysInTheHandThroughAFade) {
  SKIP_WITHOUT_SAMPLES();
  Source source = read_model(sample("models/KayKitKnight.glb")).value();
  source.sockets = {{"handslot.r", "handslot.r"}};
  const BakeOptions options{.method = Method::bones, .clips = {"Running_A", "1H_Melee_Attack_Chop"}};
  const Baked knight(source, options);
  const Baked axe(read_model(sample("models/KayKitAxe.glb")).value());
  const auto hand =
      static_cast<uint32_t>(std::ranges::find(source.nodes, "handslot.r", &Node::name) - source.nodes.begin());
  const auto pose = [&](size_t clip, float time) {
    return Evaluator(source).pose(&*std::ranges::find(source.clips, options.clips[clip], &Clip::name), time);
  };

  const Member bearer = add_one(knight);
  const Member item = add_one(axe);
  const Member reference = add_one(axe);
  attach(item, {bearer, "handslot.r"});
  play(bearer, {.clip = 1, .start = 0.2s, .fade = 0.4s});
  const Box bounds = knight.figure.rest_bounds();
  const float tolerance = options.tolerance * glm::distance(to_glm(bounds.min), to_glm(bounds.max));
  for (const auto& [now, expected] : {std::pair(0.1s, pose(0, 0.1F).world[hand]),
                                      {0.4s, blended_node(source, hand, pose(0, 0.4F), pose(1, 0.2F))},
                                      {0.7s, pose(1, 0.5F).world[hand]}}) {
    // Each in turn, against an axe put by hand where the source has the socket.
    place(reference, to_transform(expected));
    Shot shot = front(now);
    shot.sight.eye = {-7, 3, 7};
    const auto draw = [&](Member shown, Member hidden) {
      stage.set_hidden(shown.crowd, 0, 1, false).value();
      stage.set_hidden(hidden.crowd, 0, 1, true).value();
      return only(shown, host.draw(shot));
    };
    const Picture placed = draw(reference, item);
    const Picture carried = draw(item, reference);
    EXPECT_GT(placed.coverage(), 0);
    EXPECT_LE(differing_outline(carried, placed), 0.15 * placed.coverage() + 2) << now.count() << " s";
    EXPECT_LE(glm::distance(position_of(item), vec3(expected[3])), tolerance) << now.count() << " s";
  }
}

}  // namespace
}  // namespace throng::test
