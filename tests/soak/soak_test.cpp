#include "soak/soak.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "host/validation.hpp"

namespace throng::test::soak {
namespace {

/// The whole process's, with the driver and the validation layer. Zero where the C library does not tell.
int64_t heap_bytes() {
#ifdef __GLIBC__
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<int64_t>(heap.uordblks + heap.hblkhd);
#else
  return 0;
#endif
}

uint32_t seed() {
  const char* asked = std::getenv("THRONG_SOAK_SEED");
  return asked != nullptr ? std::stoul(asked) : 1;
}

testing::AssertionResult plays(Soak& soak, uint32_t round, uint32_t calls) {
  try {
    soak.play_round(seed() * 1000 + round, calls);
  } catch (const std::exception& difference) {
    return testing::AssertionFailure() << "seed " << seed() << ":\n" << soak.latest_calls() << difference.what();
  }
  const Totals& totals = soak.totals();
  fmt::print("{} calls ({} refused), {} frames, {} places, {} pixels, {} pipelines; heap {} kB, device {} kB\n",
             totals.calls, totals.refused, totals.frames, totals.places, totals.pixels, totals.pipelines,
             heap_bytes() / 1000, soak.device_bytes() / 1000);
  std::fflush(stdout);
  return testing::AssertionSuccess();
}

/// New calls may need new pipelines, which the driver keeps on the heap. The same calls again need none.
void expect_flat_memory(const Variety& variety, uint32_t rounds, uint32_t calls) {
  if (!forgo_validation()) GTEST_SKIP() << "it needs a process of its own, as ctest gives it";
  Soak soak(variety);
  // The second round starts with the room that the first one left, and may lay it out differently.
  for (uint32_t round = 0; round < 2; ++round) ASSERT_TRUE(plays(soak, 0, calls));
  const int64_t heap = heap_bytes();
  const uint64_t device = soak.device_bytes();
  for (uint32_t round = 2; round < rounds; ++round) ASSERT_TRUE(plays(soak, 0, calls));
  EXPECT_LT(heap_bytes() - heap, 1'000'000);
  EXPECT_LE(soak.device_bytes(), device * 5 / 4);
}

constexpr Variety quick{.kinds = 1, .shots = 1, .workers = 0};

TEST(Soak, RandomCallsMatchTheLedger) {
  SCOPED_TRACE(fmt::format("seed {}", seed()));
  Soak soak(quick);
  EXPECT_TRUE(plays(soak, 0, 2000));
}

TEST(Soak, RandomCallsKeepMemoryFlat) {
  expect_flat_memory(quick, 4, 2000);
}

// `./dev soak` runs these two.
TEST(Soak, DISABLED_AHundredThousandCallsMatchTheLedger) {
  SCOPED_TRACE(fmt::format("seed {}", seed()));
  Soak soak({});
  uint64_t settled_device_bytes = 0;
  for (uint32_t round = 0; round < 10; ++round) {
    ASSERT_TRUE(plays(soak, round, 10'000));
    if (round == 2) settled_device_bytes = soak.device_bytes();
  }
  // The stage keeps the most room that it has needed, which settles early. A leak would have tripled by now.
  EXPECT_LT(soak.device_bytes(), settled_device_bytes * 3 / 2);
  for (const auto& [call, outcomes] : soak.totals().outcomes) EXPECT_GT(outcomes[0] + outcomes[1], 10) << call;
}

TEST(Soak, DISABLED_AHundredThousandCallsKeepMemoryFlat) {
  expect_flat_memory({.workers = 0}, 10, 10'000);
}

}  // namespace
}  // namespace throng::test::soak
