#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <future>
#include <mutex>
#include <set>
#include <thread>

#include "base/apart.hpp"
#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/names.hpp"
#include "base/parallel.hpp"
#include "base/vectors.hpp"
#include "support/support.hpp"
#include "throng/threads.hpp"

namespace throng::test {
namespace {

namespace fs = std::filesystem;

Result<uint32_t> find_clip(std::string_view wanted) {
  const std::vector<std::string> clips{"Idle", "Walk", "0"};
  return guarded("knight.glb", [&] { return find_by_name_or_index("clip", wanted, clips); });
}

TEST(Names, AnUnknownNameGetsTheChoicesAndASuggestion) {
  EXPECT_EQ(find_clip("wlak").error().message,
            "knight.glb: no clip named \"wlak\". Its clips: Idle, Walk, 0. Did you mean \"Walk\"?");
}

TEST(Names, ANameWinsOverAnIndex) {
  EXPECT_EQ(find_clip("0").value(), 2U);
  EXPECT_EQ(find_clip("1").value(), 1U);
  EXPECT_TRUE(fails_with(find_clip("3"), ErrorCode::not_found, "no clip named \"3\""));
}

TEST(Files, WritingReplacesTheFileBehindALinkAndLeavesNothingElse) {
  const Scratch folder;
  write_text(folder / "real", "old");
  std::error_code refused;
  fs::create_symlink("real", folder / "link", refused);
  if (refused == std::errc::function_not_supported) GTEST_SKIP() << "there are no links here";
  write_file_atomically(folder / "link", std::vector<uint8_t>{'n', 'e', 'w'});
  EXPECT_EQ(read_text(folder / "real"), "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST(Files, FailuresGiveTheirCause) {
  const Scratch folder;
  write_text(folder / "large", "12345");
  const auto read = [&](const char* name) { return guarded([&] { return read_file(folder / name, 4); }); };
  EXPECT_TRUE(fails_with(read("absent"), ErrorCode::not_found, "no such file"));
  EXPECT_TRUE(fails_with(read("."), ErrorCode::bad_file, "folder"));
  EXPECT_TRUE(fails_with(read("large"), ErrorCode::over_limit, "5 bytes"));
  EXPECT_TRUE(fails_with(guarded([&] { write_file_atomically(folder / "a/b", ""); }), ErrorCode::io, "cannot write"));
}

TEST(Parallel, RunsEachTaskOnceAndReportsTheFirstFailure) {
  std::atomic<size_t> sum = 0;
  parallel_for(100, [&](size_t i) { parallel_for(10, [&](size_t j) { sum += 10 * i + j; }); });
  EXPECT_EQ(sum, 999U * 1000 / 2);

  const auto from_seven = [](size_t i) {
    if (i >= 7) fail(ErrorCode::io, "task {}", i);
  };
  EXPECT_TRUE(fails_with(guarded([&] { parallel_for(100, from_seven); }), ErrorCode::io, "task 7"));
}

TEST(Vectors, AMatrixSurvivesDecompositionEvenWhenMirroredOrFlattened) {
  for (const Vec3 scale : {Vec3{1, 2, 3}, Vec3{1, -2, 3}, Vec3{0, 2, 3}, Vec3{0, 2, 0}, Vec3{0, 0, 3}, Vec3{}}) {
    const mat4 matrix = to_matrix({{4, 5, 6}, {0.1F, 0.7F, -0.3F, 0.5F}, scale});
    const mat4 again = to_matrix(to_transform(matrix));
    for (int column = 0; column < 4; ++column) EXPECT_LT(glm::distance(matrix[column], again[column]), 1e-5F);
  }
}

size_t threads_at_work() {
  std::mutex mutex;
  std::set<std::thread::id> threads;
  parallel_for(200, [&](size_t) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    const std::scoped_lock lock(mutex);
    threads.insert(std::this_thread::get_id());
  });
  return threads.size();
}

TEST(Parallel, KeepsToAHostsLimitOrArena) {
  EXPECT_EQ(tbb::task_arena(1).execute(threads_at_work), 1);
  const ThreadLimit one(1);
  EXPECT_EQ(threads_at_work(), 1);
}

TEST(Parallel, BackgroundTasksRunInOrderEvenUnderALimitOfOneThread) {
  const ThreadLimit one(1);
  const Background background(1);
  std::vector<int> order;
  std::promise<void> done;
  for (int i = 0; i < 5; ++i) background.post([&order, i] { order.push_back(i); });
  background.post([&] { done.set_value(); });
  ASSERT_EQ(done.get_future().wait_for(std::chrono::seconds(60)), std::future_status::ready);
  background.stop();
  EXPECT_THAT(order, testing::ElementsAre(0, 1, 2, 3, 4));
}

TEST(Apart, MessagesAndFailuresComeBackAndACrashDoesNot) {
  std::vector<std::string> heard;
  const TakeMessage listen = [&](std::string_view bytes) { heard.emplace_back(bytes); };
  const std::string large(1 << 20, 'x');
  EXPECT_TRUE(run_apart([&](const TakeMessage& send) { send(""), send(large); }, listen));
  EXPECT_EQ(heard, (std::vector<std::string>{"", large}));

  const Result<bool> failed = guarded(
      [&] { return run_apart([](const TakeMessage&) { fail(ErrorCode::over_limit, "too {{many}}"); }, listen); });
  EXPECT_EQ(failed.error().code, ErrorCode::over_limit);
  EXPECT_EQ(failed.error().message, "too {many}");

  const auto talk_for_ever = [](const TakeMessage& send) {
    while (true) send("more");
  };
  EXPECT_FALSE(
      guarded([&] { return run_apart(talk_for_ever, [](std::string_view) { fail(ErrorCode::io, "enough"); }); }));
#ifndef _WIN32
  EXPECT_FALSE(run_apart([](const TakeMessage&) { std::abort(); }, listen));
#endif
}

}  // namespace
}  // namespace throng::test
