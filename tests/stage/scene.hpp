// The cast and the fixture that the stage's tests share. Bakes and pipelines are made once for the whole program.
#pragma once

#include "bake/shapes.hpp"
#include "stage/tracer.hpp"

namespace throng::test {

struct Baked {
  explicit Baked(Source from, const BakeOptions& options = {})
      : source(std::move(from)), figure(bake(source, options).value()) {}
  Source source;
  Figure figure;
};

/// builtin:blocky without its face, which the tracer cannot paint.
const Baked& person();
enum PersonClip : uint32_t { walk, wave, dance, jump };

/// A white cube of side 0.5. Over one second its clips carry it from the origin to (2, 0, 0) or (0, 2, 0), or hold it
/// at (-2, 0, 0), so its place in a picture tells where a member is in which clip.
const Baked& slider();
enum SliderClip : uint32_t { rightwards, upwards, leftmost };

/// A white cube of side 1 round the origin, with no clip.
const Baked& block();
/// Makes a `block` into ground whose top is at y = 0.
Transform slab(float side, Vec3 centre = {});

/// Rows of `columns`, centred on x = 0, from z = 0 towards -Z, each member facing its own way.
std::vector<Transform> rows(uint32_t count, uint32_t columns, float spacing = 1.5F);
/// A person's clips in turn, each member at a phase of its own.
std::vector<Playback> mixed_clips(uint32_t count);

inline constexpr CrowdOptions full_detail{.error_px = 0};
/// Where members change level must not depend on the kind of device that runs the tests.
inline constexpr StageOptions fixed_levels{.points_per_triangle = 2};

/// At most `share` of the pixels that `expected` covers, and it covers some, differ by more than `tolerance`.
testing::AssertionResult looks_like(const Picture& actual, const Picture& expected, double share = 0.02,
                                    float tolerance = 0.03F);
testing::AssertionResult is_near(vec3 actual, vec3 expected, float tolerance);

/// Leaves the shared stage empty after each test.
class Scene : public testing::Test {
 protected:
  Scene();
  void TearDown() override;

  CrowdId add(const Baked& baked, const std::vector<Transform>& transforms, const CrowdOptions& options = {});
  /// In `rows`, with `mixed_clips`.
  CrowdId add_people(uint32_t count, uint32_t columns, const CrowdOptions& options = {}, float spacing = 1.5F);
  /// From time zero, unless the playback says otherwise.
  void play(CrowdId crowd, uint32_t member, Playback playback);
  void remove_crowds();
  /// Draws with these options. The crowd keeps them.
  Picture draw_with(CrowdId crowd, const CrowdOptions& options, const Shot& shot);

  Host& host;
  Stage& stage;

 private:
  std::vector<CrowdId> crowds_;
};

}  // namespace throng::test
