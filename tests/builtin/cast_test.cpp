#include <algorithm>
#include <map>

#include "base/vectors.hpp"
#include "support/support.hpp"
#include "throng/bake.hpp"
#include "throng/builtin.hpp"

namespace throng {
namespace {

using testing::IsSupersetOf;

constexpr std::array soldiers{"light-infantry", "heavy-infantry", "light-cavalry", "heavy-cavalry"};
constexpr std::array people{"spectator", "zombie", soldiers[0], soldiers[1], soldiers[2], soldiers[3]};

const Figure& figure(const std::string& name) {
  static std::map<std::string, Figure> baked;
  if (!baked.contains(name)) baked.emplace(name, bake(builtin_source(name).value()).value());
  return baked.at(name);
}

PoseRequest moment(const std::string& name, const std::string& clip, double phase) {
  const uint32_t index = figure(name).find_clip(clip).value();
  return {.clip = index, .time = Seconds(phase * figure(name).clips()[index].duration)};
}

std::vector<Vec3> vertices(const std::string& name, const std::string& clip, double phase) {
  return figure(name).pose(moment(name, clip, phase)).value().positions;
}

Bounds bounds_of(const std::vector<Vec3>& positions) {
  Bounds bounds;
  for (const Vec3 position : positions) bounds.add(to_glm(position));
  return bounds;
}

TEST(Cast, EachIsLightAndHasItsSocketsAndRoles) {
  for (const std::string name : people) {
    EXPECT_NEAR(figure(name).levels().front().vertices, name.ends_with("cavalry") ? 600 : 300, 40) << name;
    EXPECT_THAT(figure(name).sockets(), IsSupersetOf({"head", "hand.l", "hand.r"}));
  }
  for (const char* name : soldiers) EXPECT_THAT(figure(name).roles(), IsSupersetOf({"team", "trim", "skin"}));
  for (const char* item : {"helmet", "shield", "spear", "banner"}) {
    EXPECT_NEAR(figure(item).levels().front().vertices, 50, 30) << item;
    EXPECT_THAT(figure(item).roles(), IsSupersetOf({"team", "trim"})) << item;
  }
  EXPECT_NEAR(bounds_of(vertices("spectator", "stand", 0)).size().y, 1.8, 0.03);
  EXPECT_NEAR(bounds_of(vertices("light-cavalry", "idle", 0)).size().z, 2.3, 0.1);
}

TEST(Cast, EveryClipButDyingEndsAsItStartsAndNoneGoesUnderTheFloor) {
  for (const char* name : people) {
    for (const ClipInfo& clip : figure(name).clips()) {
      SCOPED_TRACE(std::string(name) + " " + clip.name);
      EXPECT_EQ(clip.seam < 0.002, clip.name != "die") << clip.seam;
      float lowest = 1;
      for (int step = 0; step <= 37; ++step) {
        lowest = std::min(lowest, bounds_of(vertices(name, clip.name, step / 37.0)).min.y);
      }
      EXPECT_NEAR(lowest, 0, 0.02);
    }
  }
  EXPECT_LT(figure("banner").clips().front().seam, 0.002);
}

TEST(Cast, TheDeadLieOnTheGround) {
  for (const std::string name : people) {
    if (name == "spectator") continue;
    const Bounds body = bounds_of(vertices(name, "die", 1));
    EXPECT_NEAR(body.min.y, 0, 0.02) << name;
    EXPECT_LT(body.max.y, name.ends_with("cavalry") ? 0.8 : 0.5) << name;
  }
}

TEST(Cast, WhatTouchesTheGroundStaysPutAsTheStrideCarriesTheBodyOn) {
  constexpr int steps = 40;
  for (const char* name : people) {
    for (const ClipInfo& clip : figure(name).clips()) {
      if (clip.stride.z == 0) continue;
      SCOPED_TRACE(std::string(name) + " " + clip.name);
      const vec3 carried = to_glm(clip.stride) / float{steps};
      float slid = 0;
      int contacts = 0;
      for (int step = 0; step < steps; ++step) {
        const std::vector<Vec3> before = vertices(name, clip.name, step / double{steps});
        const std::vector<Vec3> after = vertices(name, clip.name, (step + 1) / double{steps});
        for (size_t i = 0; i < before.size(); ++i) {
          if (std::max(before[i].y, after[i].y) > 0.006) continue;
          slid += glm::distance(to_glm(before[i]), to_glm(after[i]) + carried);
          ++contacts;
        }
      }
      ASSERT_GT(contacts, steps);
      EXPECT_LT(slid / static_cast<float>(contacts), 0.1 * carried.z);
      EXPECT_EQ(std::ranges::count(clip.events, "footfall", &ClipEvent::name), 2);
    }
  }
}

TEST(Cast, ASpearIsUprightOnTheMarchAndLevelAsItHits) {
  for (const char* name : soldiers) {
    const auto shaft = [&](const char* clip, double phase) {
      return to_glm(figure(name).socket("hand.r", moment(name, clip, phase)).value().rotation) * vec3(0, 1, 0);
    };
    for (const double phase : {0.0, 0.3, 0.6}) {
      EXPECT_GT(shaft("idle", phase).y, 0.99) << name;
      EXPECT_GT(shaft("march", phase).y, 0.99) << name;
    }
    const ClipInfo& attack = figure(name).clips()[figure(name).find_clip("attack").value()];
    ASSERT_EQ(attack.events.at(0).name, "hit");
    EXPECT_GT(shaft("attack", attack.events[0].time / attack.duration).z, 0.95) << name;
  }
}

TEST(Cast, ASpectatorRestsOnTheSeatAndRisesOverTheFeet) {
  std::vector<Vec3> over_the_seat = vertices("spectator", "sit", 0);
  std::erase_if(over_the_seat, [](Vec3 position) { return position.z > 0.15F; });
  EXPECT_NEAR(bounds_of(over_the_seat).min.y, 0.42, 0.04);
  const Bounds risen = bounds_of(vertices("spectator", "wave", 0.5));
  EXPECT_GT(risen.max.y, 2);
  EXPECT_NEAR(risen.centre().z, 0.35, 0.1);
}

}  // namespace
}  // namespace throng
