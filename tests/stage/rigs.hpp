// Figures whose sockets and strides are known in closed form, and a fixture that reads places off pictures.
#pragma once

#include <random>

#include "stage/scene.hpp"

namespace throng::test {

using namespace std::chrono_literals;

/// `arm`, with the sockets "elbow" and, at its tip, "hand". Its elbow turns about Z: "bend" from 0 to 90 degrees in
/// 2 s, "swing" to 45, -45 and back to 0 in 4 s, and "held" keeps it at -15.
const Baked& limb(Method method = Method::bones);
enum LimbClip : uint32_t { bend, swing, held };
inline constexpr std::array both_methods{Method::bones, Method::vertices};
/// With no clip, for the tracer.
Source limb_at(float degrees);
vec3 hand_at(float degrees);
/// At 1 s this is half way from "bend", at 45 degrees, to "held".
inline const Playback fade_to_held{.clip = held, .start = 0.5s, .fade = 1s};
/// Where the hand is then. Joints blend their angles, and vertices their places.
vec3 hand_in_mid_fade(Encoding encoding);

/// A cube of side 0.5 that keeps still in its clips, with the socket "top" 0.5 m above its middle. "stroll" covers
/// 0.5 m in its 1 s, "idle" nothing, and "run" 1 m in its 0.5 s.
const Baked& walker();
enum WalkerClip : uint32_t { stroll, idle, run };
inline const Transform facing_right{.rotation = turn({0, 1, 0}, 90)};

/// Makes a `block` a small item, nearer the eye than the limb that holds it.
inline constexpr Transform grip{.position = {0, 0, 1}, .scale = {0.25F, 0.25F, 0.25F}};
inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// Looks along -Z at 6 m by 4 m round (0, 1), with 32 pixels to the metre.
Shot front(Seconds now, Output output = Output::id);
/// The same with 4 pixels to the metre, where a limb can be points.
Shot from_afar(Seconds now, Output output = Output::id);
inline constexpr CrowdOptions as_points{.error_px = 4, .distances = BandDistances{0, 0}};
inline constexpr CrowdOptions as_coarse_mesh{.error_px = 4, .distances = BandDistances{0, 1000}};
CrowdStats stats_of(const Picture& picture, CrowdId crowd);

class Rigs : public Scene {
 protected:
  Member add_one(const Baked& baked, const Transform& transform = {}, const CrowdOptions& options = full_detail);
  void play(Member member, const Playback& playback) { Scene::play(member.crowd, member.index, playback); }
  void place(Member member, const Transform& transform);
  void attach(Member item, const Attachment& attachment);
  /// A new `block` in the parent's hand.
  Member equip(Member parent);
  /// An update that draws nothing.
  void advance(Seconds now);

  MemberState state_of(Member member) { return stage.member_state(member).value(); }
  vec3 position_of(Member member) { return to_glm(state_of(member).transform.position); }
  /// What is left of a picture of ids without everyone else.
  Picture only(Member member, Picture picture);
  /// Whether the middle of the member's pixels, in an orthographic shot of ids, is where that sees `expected`.
  testing::AssertionResult is_drawn_at(Member member, const Shot& shot, dvec3 expected, float tolerance = 0.03F);
  float between(float low, float high) { return low + (high - low) * static_cast<float>(random() % 100'003) / 100'003; }

  std::mt19937 random{7};
};

}  // namespace throng::test
