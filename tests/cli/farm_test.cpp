// A film that is split between processes, as a render farm would split it.
#include <fmt/core.h>

#include "cli/shell.hpp"

namespace throng::test {
namespace {

class Farm : public Shell {
 protected:
  /// Swarms, moving obstacles and Bullet all carry state from frame to frame.
  static Words reef(const std::string& output, const std::string& frames) {
    return {THRONG_COMMAND, "demo",   "reef",   "--count",   "400", "--set",     "props=2", "--fps", "10",  "--frames",
            frames,         "--size", "160x90", "--samples", "1",   "--shadows", "none",    "-o",    output};
  }
  std::string frame(std::string_view name, int number) {
    return read_text(scratch / fmt::format("{}_{:04}.png", name, number));
  }
};

TEST_F(Farm, TheReefSplitByGnuParallelHasThePixelsOfAWholeRun) {
  const Outcome whole = finish(start(reef("whole.png", "0:3")));
  ASSERT_EQ(whole.status, 0) << whole.err;

  Words split = reef("split.png", "{}");
  split.insert(split.begin(), {"parallel", "--quote", "--jobs", "2"});
  split.insert(split.end(), {":::", "2:3", "0:1"});
  environment = {"PARALLEL_HOME=" + scratch.path().string()};
  const Outcome parts = finish(start(split));
  ASSERT_EQ(parts.status, 0) << parts.err;

  for (int number = 0; number <= 3; ++number) {
    EXPECT_TRUE(frame("split", number) == frame("whole", number)) << "frame " << number;
    EXPECT_FALSE(frame("whole", number) == frame("whole", (number + 1) % 4)) << "frame " << number;
  }
}

}  // namespace
}  // namespace throng::test
