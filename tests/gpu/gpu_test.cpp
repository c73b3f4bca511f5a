#include <algorithm>
#include <numeric>
#include <random>

#include "gpu/radix_sort.hpp"
#include "gpu/workbench.hpp"
#include "support/support.hpp"
// rapidcheck's adapter needs GoogleTest first.
#include <rapidcheck/gtest.h>

namespace throng::test {
namespace {

RC_GTEST_PROP(RangeAllocator, GivesTheLowestFitThatAMapOfCellsHas, (uint32_t seed)) {
  std::mt19937 random(seed);
  std::string cells(200, '.');
  gpu::RangeAllocator allocator;
  allocator.release(0, cells.size());
  std::vector<std::pair<uint64_t, uint64_t>> held;
  for (int step = 0; step < 100; ++step) {
    if (!held.empty() && random() % 5 < 2) {
      std::swap(held[random() % held.size()], held.back());
      const auto [first, size] = held.back();
      allocator.release(first, size);
      cells.replace(first, size, size, '.');
      held.pop_back();
      continue;
    }
    const uint64_t size = 1 + random() % 30;
    const uint64_t alignment = 1U << random() % 5;
    size_t fit = cells.find(std::string(size, '.'));
    while (fit != std::string::npos && fit % alignment != 0) fit = cells.find(std::string(size, '.'), fit + 1);
    RC_ASSERT(allocator.allocate(size, alignment).value_or(std::string::npos) == fit);
    if (fit == std::string::npos) continue;
    cells.replace(fit, size, size, '#');
    held.emplace_back(fit, size);
  }
  for (const auto& [first, size] : held) allocator.release(first, size);
  RC_ASSERT(allocator.allocate(cells.size()).value_or(1) == 0U);
}

void expect_stable_sort(Workbench& bench, uint32_t count, uint32_t bits) {
  std::vector<uint32_t> keys(count);
  std::ranges::generate(keys, std::mt19937(count));

  const gpu::RadixSort sort(bench.context.memory, count);
  const gpu::Buffer values(bench.context.memory, 4ULL * count);
  bench.run([&](const gpu::Recorder& recorder) {
    const gpu::Slice slice = recorder.upload(std::as_bytes(std::span(keys)));
    const VkBufferCopy all{slice.offset, 0, slice.size};
    vkCmdCopyBuffer(recorder.commands, slice.buffer, sort.keys(bits), 1, &all);
    recorder.barrier(gpu::access::transfer, gpu::access::compute);
    sort.record(recorder, values, bits);
  });

  // Indices that rise strictly by key and then by index are the one stable order.
  const std::vector<uint32_t> order = bench.read<uint32_t>(values, 0, count);
  const auto rank = [&](uint32_t index) { return uint64_t{keys.at(index) << (32 - bits)} << 32 | index; };
  EXPECT_EQ(std::ranges::adjacent_find(order, std::greater_equal(), rank), order.end()) << count;
}

TEST(RadixSort, IsAStableSortByTheLowBits) {
  Workbench bench;
  // The last is past the count at which runs start to lengthen.
  for (const auto& [count, bits] :
       {std::pair(1, 4), {2, 32}, {63, 8}, {1023, 12}, {1025, 8}, {70'001, 20}, {1'100'003, 8}})
    expect_stable_sort(bench, count, bits);
}

TEST(Memory, SmallBuffersShareAnAllocationWithoutOverlappingAndGiveItBack) {
  Workbench bench;
  const uint64_t before = bench.context.memory.device_bytes();
  std::vector<gpu::Buffer> buffers;
  const uint64_t allocations = TestDevice::allocations();
  for (size_t i = 0; i < 100; ++i) buffers.emplace_back(bench.context.memory, 1000 * (i + 1));
  EXPECT_LE(TestDevice::allocations() - allocations, 100 + 2);
  bench.run([&](const gpu::Recorder& recorder) {
    for (uint32_t i = 0; i < 100; ++i) recorder.fill(buffers[i], i);
  });
  for (size_t i = 0; i < 100; i += 9) EXPECT_THAT(bench.read<uint32_t>(buffers[i], 0, 250 * (i + 1)), testing::Each(i));
  buffers.clear();
  EXPECT_EQ(bench.context.memory.device_bytes(), before);
}

TEST(Frames, WhatIsRetiredLivesUntilTheLatestFrameIsDone) {
  Workbench bench;
  gpu::Frames& frames = bench.context.frames;
  VkCommandBuffer commands = TestDevice::shared().begin();
  frames.begin(commands, 10);
  frames.begin(commands, 20);
  auto object = std::make_shared<int>();
  const std::weak_ptr<int> watch = object;
  frames.retire(std::move(object));
  TestDevice::shared().submit(commands);
  TestDevice::shared().wait();
  frames.finish_through(19);
  EXPECT_FALSE(watch.expired());
  frames.finish_through(20);
  EXPECT_TRUE(watch.expired());
}

}  // namespace
}  // namespace throng::test
