#include <algorithm>
#include <bitset>
#include <set>

#include "base/names.hpp"
#include "source/evaluate.hpp"
#include "support/support.hpp"
#include "throng/bake.hpp"
#include "throng/builtin.hpp"

namespace throng {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

const Source& blocky() {
  static const Source source = builtin_source("blocky").value();
  return source;
}

const Clip& clip_named(std::string_view name) {
  return blocky().clips[find_by_name_or_index("clip", name, names_of(blocky().clips))];
}

uint32_t node_named(std::string_view name) {
  return find_by_name_or_index("node", name, names_of(blocky().nodes));
}

/// Three corners for each triangle, of the whole figure or of the box that one joint carries.
std::vector<vec3> posed(const Clip* clip, float time, std::string_view only_joint = {}) {
  const NodePoses poses = Evaluator(blocky()).pose(clip, time);
  const Skin& skin = blocky().skins[0];
  std::vector<vec3> corners;
  for (const Primitive& primitive : blocky().meshes[0].primitives) {
    for (const uint32_t vertex : primitive.indices) {
      const uint32_t joint = primitive.joints[vertex];
      if (!only_joint.empty() && blocky().nodes[skin.joints[joint]].name != only_joint) continue;
      const vec4 bound = to_glm(skin.inverse_binds[joint]) * vec4(to_glm(primitive.positions[vertex]), 1);
      corners.emplace_back(poses.world[skin.joints[joint]] * bound);
    }
  }
  return corners;
}

Bounds bounds_of(const std::vector<vec3>& points) {
  Bounds bounds;
  for (const vec3 point : points) bounds.add(point);
  return bounds;
}

float furthest_apart(const std::vector<vec3>& a, const std::vector<vec3>& b) {
  float furthest = 0;
  for (size_t i = 0; i < a.size(); ++i) furthest = std::max(furthest, glm::distance(a[i], b[i]));
  return furthest;
}

constexpr int canvas = 20;
using Silhouette = std::bitset<size_t{canvas} * canvas>;

/// What a camera of 720 rows and 60 degrees sees from 100 m, where the figure is 11 pixels tall.
Silhouette silhouette(const std::vector<vec3>& corners, float heading) {
  const float pixel_size = 2 * 100 * std::tan(glm::radians(30.0F)) / 720;
  const auto project = [&](vec3 p) {
    return vec2(p.x * std::cos(heading) + p.z * std::sin(heading), p.y) / pixel_size + vec2(canvas / 2, 0);
  };
  const auto left_of = [](vec2 a, vec2 b, vec2 p) { return (b.x - a.x) * (p.y - a.y) > (b.y - a.y) * (p.x - a.x); };
  Silhouette covered;
  for (size_t i = 0; i < corners.size(); i += 3) {
    const vec2 a = project(corners[i]);
    const vec2 b = project(corners[i + 1]);
    const vec2 c = project(corners[i + 2]);
    const ivec2 low = glm::min(a, glm::min(b, c));
    const ivec2 high = glm::max(a, glm::max(b, c));
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const vec2 p = vec2(x, y) + 0.5F;
        if (left_of(a, b, p) && left_of(b, c, p) && left_of(c, a, p)) covered.set(y * canvas + x);
      }
    }
  }
  return covered;
}

TEST(Builtin, AnUnknownNameListsTheKnownOnes) {
  EXPECT_TRUE(test::fails_with(builtin_source("bloky"), ErrorCode::not_found, "Did you mean \"blocky\"?"));
}

TEST(Blocky, IsSixBoxesThatStandOnTheGround) {
  size_t vertices = 0;
  for (const Primitive& primitive : blocky().meshes[0].primitives) vertices += primitive.positions.size();
  EXPECT_EQ(vertices, 6 * 6 * 4);
  const Bounds bounds = bounds_of(posed(nullptr, 0));
  EXPECT_NEAR(bounds.min.y, 0, 1e-6);
  EXPECT_NEAR(bounds.max.y, 1.8, 1e-6);
  EXPECT_NEAR(bounds.centre().x, 0, 1e-6);
}

TEST(Blocky, TrianglesFaceOutOfTheirBoxAndAlongTheirNormals) {
  for (const Primitive& primitive : blocky().meshes[0].primitives) {
    for (size_t i = 0; i < primitive.indices.size(); i += 3) {
      const auto corner = [&](size_t k) { return to_glm(primitive.positions[primitive.indices[i + k]]); };
      const vec3 normal = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
      const Node& joint = blocky().nodes[blocky().skins[0].joints[primitive.joints[primitive.indices[i]]]];
      EXPECT_GT(glm::dot(normal, corner(0) - bounds_of(posed(nullptr, 0, joint.name)).centre()), 0);
      EXPECT_NEAR(glm::dot(normal, to_glm(primitive.normals[primitive.indices[i]])), 1, 1e-6);
    }
  }
}

TEST(Blocky, HasItsFaceTowardsPositiveZ) {
  const auto& primitives = blocky().meshes[0].primitives;
  const auto face = std::find_if(primitives.begin(), primitives.end(), [](const Primitive& primitive) {
    return blocky().materials[primitive.material.value()].base_colour_map.has_value();
  });
  ASSERT_NE(face, primitives.end());
  for (const Vec3 normal : face->normals) EXPECT_EQ(normal, (Vec3{0, 0, 1}));
}

TEST(Blocky, EveryMaterialHasARole) {
  std::set<std::string> roles;
  for (const Material& material : blocky().materials) roles.insert(material.role);
  EXPECT_THAT(roles, UnorderedElementsAre("skin", "shirt", "trousers", "hair"));
}

TEST(Blocky, SocketsSitAtTheHandsAndOnTopOfTheHead) {
  ASSERT_THAT(names_of(blocky().sockets), ElementsAre("hand.l", "hand.r", "head"));
  const NodePoses rest = Evaluator(blocky()).pose(nullptr, 0);
  const auto place = [&](size_t socket) { return rest.world[node_named(blocky().sockets[socket].node)][3]; };
  EXPECT_GT(place(0).x, 0.2) << "facing +Z, the left is +X";
  EXPECT_NEAR(place(0).y, bounds_of(posed(nullptr, 0, "arm.l")).min.y, 1e-5);
  EXPECT_FLOAT_EQ(place(1).x, -place(0).x);
  EXPECT_NEAR(place(2).y, 1.8, 1e-5);
}

TEST(Blocky, ClipsDifferInDurationAndWalkingIsTheCommonest) {
  ASSERT_THAT(names_of(blocky().clips), ElementsAre("walk", "wave", "dance", "jump"));
  std::set<float> durations;
  for (const Clip& clip : blocky().clips) {
    EXPECT_TRUE(durations.insert(clip.duration).second) << clip.name;
    EXPECT_TRUE(clip.name == "walk" || clip.share < clip_named("walk").share) << clip.name;
  }
}

TEST(Blocky, LoopsCloseWithoutAJerk) {
  constexpr float moment = 0.01F;
  for (const Clip& clip : blocky().clips) {
    const auto start = posed(&clip, 0);
    EXPECT_LT(furthest_apart(start, posed(&clip, clip.duration)), 1e-5) << clip.name;
    // No corner crosses the seam faster than 5 m/s, about the speed of a waving hand.
    EXPECT_LT(furthest_apart(start, posed(&clip, clip.duration - moment)), 5 * moment) << clip.name;
    EXPECT_LT(furthest_apart(start, posed(&clip, moment)), 5 * moment) << clip.name;
  }
}

TEST(Blocky, FeetNeitherSinkNorFloatExceptInTheJump) {
  for (const Clip& clip : blocky().clips) {
    float highest = 0;
    for (int i = 0; i < 101; ++i) {
      const float gap = bounds_of(posed(&clip, clip.duration * i / 101)).min.y;
      EXPECT_GT(gap, -0.005) << clip.name << " at step " << i;
      highest = std::max(highest, gap);
    }
    EXPECT_TRUE(clip.name == "jump" ? highest > 0.5 : highest < 0.01) << clip.name << " rises " << highest;
  }
}

TEST(Blocky, AWalkerWhoMovesByItsStrideDoesNotSkate) {
  const Clip& walk = clip_named("walk");
  ASSERT_THAT(names_of(walk.events), ElementsAre("footfall", "footfall"));
  for (const auto& [leg, footfall] : {std::pair("leg.l", walk.events[0]), std::pair("leg.r", walk.events[1])}) {
    const auto landed = posed(&walk, footfall.time, leg);
    const auto lowest = std::min_element(landed.begin(), landed.end(), [](vec3 a, vec3 b) { return a.y < b.y; });
    EXPECT_NEAR(lowest->y, 0, 1e-4) << leg;
    EXPECT_GT(lowest->z, 0.2) << leg << " lands ahead of the body";
    // The foot carries the body until the other one lands, half a cycle later.
    for (int i = 1; i <= 20; ++i) {
      const float phase = 0.5F * i / 20;
      const auto now = posed(&walk, footfall.time + phase * walk.duration, leg);
      EXPECT_NEAR(now[lowest - landed.begin()].z + phase * walk.stride.z, lowest->z, 0.02) << leg << " at " << phase;
      EXPECT_NEAR(bounds_of(now).min.y, 0, 0.005) << leg << " at " << phase;
    }
  }
}

TEST(Blocky, AJumpIsAFreeFallBetweenItsEvents) {
  const Clip& jump = clip_named("jump");
  ASSERT_THAT(names_of(jump.events), ElementsAre("takeoff", "footfall"));
  const float fall_seconds = (jump.events[1].time - jump.events[0].time) / 2;
  const auto gap = [&](float time) { return bounds_of(posed(&jump, time)).min.y; };
  EXPECT_NEAR(gap(jump.events[0].time), 0, 1e-3);
  EXPECT_NEAR(gap(jump.events[0].time + fall_seconds), 9.81 * fall_seconds * fall_seconds / 2, 1e-3);
  EXPECT_NEAR(gap(jump.events[1].time), 0, 1e-3);
}

// Two clips may pass through a similar pose, so this asks that each has a moment which the other never comes near.
TEST(Blocky, ClipsCanBeToldApartBySilhouetteAtAHundredMetres) {
  for (const float heading : {0.0F, 0.8F, 1.57F, 2.4F}) {
    std::vector<std::vector<Silhouette>> films;
    for (const Clip& clip : blocky().clips) {
      auto& film = films.emplace_back();
      for (int i = 0; i < 16; ++i) film.push_back(silhouette(posed(&clip, clip.duration * i / 16), heading));
    }
    for (size_t a = 0; a < films.size(); ++a) {
      for (size_t b = 0; b < films.size(); ++b) {
        double most_distinct = 0;
        for (const Silhouette& frame : films[a]) {
          size_t nearest = frame.size();
          for (const Silhouette& other : films[b]) nearest = std::min(nearest, (frame ^ other).count());
          most_distinct = std::max(most_distinct, static_cast<double>(nearest) / frame.count());
        }
        EXPECT_TRUE(a == b || most_distinct > 0.15) << blocky().clips[a].name << " against " << blocky().clips[b].name
                                                    << " from " << heading << ": " << most_distinct;
      }
    }
  }
}

}  // namespace
}  // namespace throng
