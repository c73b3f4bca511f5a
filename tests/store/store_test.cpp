#include <random>

#include "bake/shapes.hpp"
#include "draw/grouping.hpp"
#include "gpu/workbench.hpp"
#include "kernel/pack.hpp"
// rapidcheck's adapter needs GoogleTest first.
#include <rapidcheck/gtest.h>

namespace throng::test {
namespace {

RC_GTEST_PROP(Stream, TheDeviceGetsExactlyWhatWasEditedAsTheHeapGrows, (uint32_t seed)) {
  std::mt19937 random(seed);
  Workbench bench;
  store::Heap heap(bench.context);
  const uint32_t count = 1 + random() % 3000;
  const std::vector<uvec4> initial(1 + random() % 2, uvec4(7));
  store::Stream stream(heap, count, initial);
  std::vector<uvec4> model(count * initial.size(), uvec4(7));
  std::vector<bool> edited(model.size(), true);
  std::vector<store::Heap::Range> others;
  for (int frame = 0; frame < 3; ++frame) {
    // Over a thousand separate edits make the stream merge them early.
    for (uint32_t edits = random() % 8 == 0 ? 1500 : random() % 10; edits > 0; --edits) {
      const uint32_t first = random() % count;
      size_t texel = first * initial.size();
      for (uvec4& value : stream.edit(first, std::min<uint32_t>(random() % 4, count - first))) {
        value = model[texel] = uvec4(random());
        edited[texel++] = true;
      }
    }
    others.push_back(heap.allocate(random() % 10'000));
    uint64_t bytes = 0;
    bench.run([&](const gpu::Recorder& recorder) {
      recorder.barrier(gpu::access::transfer, gpu::access::transfer);
      heap.record_growth(recorder);
      stream.queue_uploads(heap, recorder);
      bytes = heap.record_uploads(recorder);
    });
    RC_ASSERT(bytes == sizeof(uvec4) * std::ranges::count(edited, true));
    const bool same = bench.read<uvec4>(heap.buffer(), stream.address(), model.size()) == model;
    RC_ASSERT(same);
    edited.assign(model.size(), false);
  }
}

TEST(Extent, AlwaysHoldsEveryMemberAndIsTightOnceAllHaveBeenPlaced) {
  constexpr uint32_t count = 9000;
  store::Extent extent(count, {{vec3(0), vec3(0)}, 1, 1});
  std::vector<Transform> model(count);
  std::mt19937 random(1);
  const auto place = [&](uint32_t first, uint32_t size, float spread, float sign) {
    const auto any = [&] { return spread * static_cast<float>(1 + random() % 1000) / 1000; };
    for (uint32_t i = first; i < first + size; ++i) {
      model[i] = {.position = {any(), -any(), any()}, .scale = {any(), sign * any(), any()}};
    }
    extent.update(first, size, [&](uint32_t member, store::Extent::Summary& summary) {
      summary.add(to_glm(model[member].position), to_glm(model[member].scale));
    });
    store::Extent::Summary exact;
    for (const auto& [position, rotation, scale] : model) {
      const float largest = std::max({scale.x, std::abs(scale.y), scale.z});
      exact.positions.add(to_glm(position));
      exact.min_scale = std::min(exact.min_scale, largest);
      exact.max_scale = std::max(exact.max_scale, largest);
      exact.mirrored |= scale.y < 0;
    }
    return exact;
  };
  for (int step = 0; step < 30; ++step) {
    const uint32_t first = random() % count;
    const uint32_t size = random() % (count - first);
    const store::Extent::Summary exact =
        place(first, size, static_cast<float>(1 + random() % 100), step % 7 == 3 ? -1 : 1);
    const store::Extent::Summary& kept = extent.summary();
    EXPECT_EQ(glm::min(kept.positions.min, exact.positions.min), kept.positions.min);
    EXPECT_EQ(glm::max(kept.positions.max, exact.positions.max), kept.positions.max);
    EXPECT_LE(kept.min_scale, exact.min_scale);
    EXPECT_GE(kept.max_scale, exact.max_scale);
    EXPECT_GE(kept.mirrored, exact.mirrored);
  }
  const store::Extent::Summary exact = place(0, count, 0.5F, 1);
  EXPECT_EQ(extent.summary().positions.box(), exact.positions.box());
  EXPECT_EQ(extent.summary().min_scale, exact.min_scale);
  EXPECT_EQ(extent.summary().max_scale, exact.max_scale);
  EXPECT_FALSE(extent.summary().mirrored);
}

/// Cubes of side 1 on a square of 100 x 100, two metres apart.
class Groups : public testing::Test {
 protected:
  static constexpr uint32_t count = 10'000;
  static constexpr size_t group_count = (count + 31) / 32;

  Groups() {
    for (uint32_t i = 0; i < count; ++i) members.push_back({.position = to_public(2.0F * vec3(i % 100, 0, i / 100))});
  }

  /// Expects each member in one group, and inside its box. Returns the boxes' mean area on the ground.
  float update(uint32_t every = 1) {
    for (uint32_t i = 0; i < count; i += every) crowd.place(i, {&members[i], 1});
    bench.run([&](const gpu::Recorder& recorder) {
      store.record_update(recorder, 0, false);
      grouping.record(recorder, store, crowd);
    });
    std::vector<uint32_t> order = bench.read<uint32_t>(grouping.order(), 0, count);
    const std::vector<uvec4> boxes = bench.read<uvec4>(grouping.groups(), 0, 2 * group_count);
    float area = 0;
    uint32_t outside = 0;
    for (size_t i = 0; i < count; ++i) {
      const vec3 low = kernel::as_floats(boxes[i / 32 * 2]);
      const vec3 high = kernel::as_floats(boxes[i / 32 * 2 + 1]);
      const vec3 place = to_glm(members.at(order[i]).position);
      outside += glm::min(low, place - 0.499F) != low || glm::max(high, place + 0.499F) != high;
      area += (high.x - low.x) * (high.z - low.z) / count;
    }
    EXPECT_EQ(outside, 0);
    std::ranges::sort(order);
    EXPECT_EQ(std::ranges::adjacent_find(order), order.end());
    return area;
  }

  /// The ground that 32 members stand on.
  static constexpr float least_area = 32 * 4;
  Workbench bench;
  store::Store store{bench.context};
  store::Crowd& crowd = store.crowds[store.add_crowd(bake(source_of({cube()})).value(), count, {})];
  draw::Grouping grouping{bench.context.memory, count};
  std::vector<Transform> members;
  std::mt19937 random{1};
};

TEST_F(Groups, NeighboursShareOneWhateverOrderTheyCameIn) {
  for (int shuffle = 0; shuffle < 2; ++shuffle) {
    std::ranges::shuffle(members, random);
    EXPECT_LT(update(), 3 * least_area);
  }
}

TEST_F(Groups, AFewMembersThatMoveStayInsideTheirBoxes) {
  update();
  for (uint32_t i = 0; i < count; i += 97) members[i].position.y += 30;
  update(97);
  EXPECT_FALSE(crowd.state()->bounds_changed);
}

TEST_F(Groups, TheyStaySmallAsMembersWalkThroughEachOther) {
  for (int step = 0; step < 25; ++step) {
    for (uint32_t i = 0; i < count; ++i) {
      members[i].position.x += std::sin(static_cast<float>(i));
      members[i].position.z += std::cos(static_cast<float>(i));
    }
    EXPECT_LT(update(), 6 * least_area) << step;
  }
}

}  // namespace
}  // namespace throng::test
