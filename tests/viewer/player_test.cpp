// All of the viewer that needs no window.
#include "viewer/player.hpp"

#include <atomic>
#include <set>
#include <thread>

#include "demos/playing.hpp"
#include "viewer/readings.hpp"
#include "viewer/sketch.hpp"

namespace throng::viewer {
namespace {

using namespace std::chrono_literals;
using Kind = shows::Control::Kind;
using testing::HasSubstr;

TEST(Readings, TheWorstFrameLastsUntilAResetWhichAlsoClearsTheCountOverBudget) {
  FrameWatch watch;
  watch.refresh_ms = 10;
  watch.set_budget(20);
  for (const double ms : {10.0, 50.0, 20.1, 30.0}) watch.add({ms});
  for (size_t i = 0; i < 2 * FrameWatch::remembered; ++i) watch.add({10});
  EXPECT_EQ(watch.worst_ms(), 50);
  EXPECT_EQ(multiple(watch.worst_in_refreshes()), "5.0×");
  EXPECT_EQ(multiple(watch.worst_in_budgets()), "2.5×");
  EXPECT_EQ(watch.frames_over_budget(), 2U);
  watch.reset();
  EXPECT_EQ(multiple(watch.worst_in_refreshes()), dash);
  EXPECT_EQ(multiple(watch.worst_in_budgets()), dash);
  EXPECT_EQ(watch.frames_over_budget(), 0U);
}

TEST(Readings, GpuTimeIsADashWithoutATimerAndNeverZero) {
  FrameWatch watch;
  watch.add({.wall_ms = 16});
  EXPECT_EQ(milliseconds(watch.lately().value().gpu_ms), dash);
  watch.add({.wall_ms = 18, .gpu_ms = 4});
  EXPECT_EQ(milliseconds(watch.lately().value().gpu_ms), "4.0 ms");
  EXPECT_EQ(milliseconds(watch.lately().value().wall_ms), "17.0 ms");
  EXPECT_EQ(milliseconds(0.0001), "< 0.01 ms");
}

TEST(Readings, TheRefreshIsMeasuredPastHitchesAndOnlyIfADisplayPacesIt) {
  const std::array monitors{144, 60};
  EXPECT_EQ(measure_refresh({0, 16.6, 120, 16.7, 16.8}, monitors), 16.7);
  EXPECT_EQ(measure_refresh({2, 2, 2}, monitors), std::nullopt);
  EXPECT_EQ(measure_refresh({16.7}, std::array{0}), std::nullopt);
}

TEST(Readings, ALogarithmicSliderGivesEachPowerOfTenTheSameLengthAndStopsAtRoundNumbers) {
  const shows::Control count{.kind = Kind::logarithmic_slider, .low = 1, .high = 10'000'000};
  for (int power = 0; power <= 7; ++power)
    EXPECT_EQ(slider_value(count, power / 7.0), std::llround(std::pow(10, power)));
  std::set<int64_t> stops;
  for (int i = -5; i <= 5005; ++i) {
    const int64_t value = slider_value(count, i / 5000.0);
    ASSERT_TRUE(stops.empty() || value >= *stops.rbegin());
    ASSERT_EQ(slider_value(count, slider_place(count, value)), value);
    stops.insert(value);
  }
  EXPECT_EQ(stops.size(), 9U + 6 * 90 + 1);
  const shows::Control from_zero{.kind = Kind::logarithmic_slider, .low = 0, .high = 99};
  EXPECT_EQ(slider_value(from_zero, 0.5), 9);
  EXPECT_EQ(slider_value({.kind = Kind::slider, .low = 0, .high = 400}, 0.25), 100);
}

TEST(Pilot, OrbitingKeepsThePivotAndFlyingKeepsTheEye) {
  const Camera start{.eye = {0, 1, 10}, .target = {0, 1, 0}};
  Pilot orbit(start, Pilot::Mode::orbit);
  orbit.steer({.turn = {0.2, 0.1}});
  const DVec3 eye = orbit.camera().eye;
  EXPECT_NEAR(std::hypot(eye.x, eye.y - 1, eye.z), 10, 1e-9);
  EXPECT_LT(eye.x, -1);  // The scene follows a drag to the right and down.
  EXPECT_GT(eye.y, 2);
  EXPECT_NEAR(glm::length(project(orbit.camera(), start.target).value()), 0, 1e-9);

  Pilot fly(start, Pilot::Mode::fly);
  fly.steer({.turn = {0.2, 0}});
  EXPECT_EQ(fly.camera().eye, start.eye);
  EXPECT_GT(fly.camera().target.x, 1);

  Pilot slide(start, Pilot::Mode::orbit);
  slide.steer({.slide = {0.2, 0.1}});
  EXPECT_NEAR(glm::distance(project(slide.camera(), start.target).value(), {0.2, 0.1}), 0, 1e-6);
}

/// Notes the times that it is given.
struct Diary : shows::Show {
  explicit Diary(Renderer& on) : Show(on) {
    title = "diary";
    has_memory = true;
    cameras = {{"only", [](Seconds) { return Camera{}; }}};
    controls = {{"size", "Size", Kind::slider, 0, 9, [this] { return size; }, [this](int64_t to) { size = to; }}};
  }
  void direct(Seconds now, const Camera& /*camera*/) override {
    times.push_back(now.count());
    std::this_thread::sleep_for(2ms);
  }

  std::vector<double> times;
  int64_t size = 0;
};

class Playing : public test::Demo {
 protected:
  void SetUp() override {
    load([](const auto&, const auto&) -> shows::ShowFactory {
      return [](Renderer& on) { return std::make_unique<Diary>(on); };
    });
  }
  void load(const shows::ShowLoader& loader) {
    player.open({"it", loader});
    while (player.loading()) player.step({});
  }
  [[nodiscard]] const Diary& diary() const { return dynamic_cast<const Diary&>(*player.show()); }

  Player player{renderer(), {}};
};

TEST_F(Playing, AStillPictureIsRefinedUntilSomethingMoves) {
  player.paused = true;
  for (int frame = 0; frame < 99 && !player.is_refined(); ++frame) player.step(0.1s);
  EXPECT_TRUE(player.is_refined());
  // The horizon's row mixes sky and ground, which one sample cannot.
  const Image refined = renderer().picture().value();
  player.paused = false;
  player.step(0.1s);
  EXPECT_FALSE(player.is_still());
  EXPECT_FALSE(renderer().picture().value() == refined);
}

TEST_F(Playing, ScrubbingBackReplaysFromTheStartOverSeveralFramesAndKeepsTheControls) {
  player.set("size", 7);
  for (int i = 0; i < 10; ++i) player.step(0.5s);
  player.paused = true;
  player.step(0.5s);
  EXPECT_EQ(diary().times.back(), 5);

  player.seek(3s);
  EXPECT_FALSE(player.step(0.1s));
  EXPECT_LT(player.replaying().value(), 0.5);
  while (!player.step(0.1s)) ASSERT_EQ(player.error, "");
  const std::vector<double>& times = diary().times;
  EXPECT_EQ(times.front(), 0);
  EXPECT_EQ(times.back(), 3);
  EXPECT_EQ(std::ranges::adjacent_find(times, [](double a, double b) { return b < a || b > a + 0.04; }), times.end());
  EXPECT_EQ(diary().size, 7);
}

TEST_F(Playing, AFailureIsShownAndLeavesThePresentShow) {
  load([](const auto&, const Loader& loading) {
    return static_cast<void>(loading.figure("absent.glb").value()), shows::ShowFactory();
  });
  EXPECT_THAT(player.error, HasSubstr("absent.glb"));
  load([](const auto&, const auto&) -> shows::ShowFactory {
    return [](Renderer&) -> std::unique_ptr<shows::Show> { throw Exception({ErrorCode::over_limit, "no room"}); };
  });
  EXPECT_EQ(player.error, "no room");
  player.set("size", 10);
  EXPECT_THAT(player.error, HasSubstr("from 0 to 9"));
  EXPECT_TRUE(player.step(0.1s));
}

TEST_F(Playing, LoadingShowsProgressWhileTheShowPlaysAndStopsWhenCancelled) {
  std::atomic<bool> stopped = false;
  player.open({"slow", [&](const auto&, const Loader& loading) {
                 while (loading.progress("levels", 0.25F)) std::this_thread::sleep_for(1ms);
                 stopped = true;
                 return shows::ShowFactory();
               }});
  while (player.loading().value().done != 0.25F) EXPECT_TRUE(player.step(0.1s));
  player.cancel_loading();
  while (!stopped) std::this_thread::yield();
  EXPECT_TRUE(player.step(0.1s));
  EXPECT_FALSE(player.loading());
  EXPECT_EQ(player.error, "");
}

TEST_F(Playing, AResizedRendererDrawsAsANewOneDoesAndARefusedSizeChangesNothing) {
  const auto picture = [](Renderer& from) { return from.draw({}, {}).value(), from.picture().value(); };
  Renderer resized = Renderer::create({.width = 64, .height = 64, .samples = 1, .cascades = 0}).value();
  const Image before = picture(resized);
  EXPECT_FALSE(resized.resize(0, 10));
  EXPECT_FALSE(resized.resize(1'000'000, 10));
  EXPECT_TRUE(picture(resized) == before);
  resized.resize(256, 144).value();
  Renderer fresh = Renderer::create({.width = 256, .height = 144, .samples = 1, .cascades = 0}).value();
  EXPECT_TRUE(picture(resized) == picture(fresh));
  EXPECT_TRUE(test::fails_with(resized.present(256, 144), ErrorCode::invalid_argument, "no window"));
}

TEST_F(Playing, ASavedSceneIsReloadedAtItsCameraAndTimeAndAMistakeLeavesItPlaying) {
  const test::Scratch folder;
  const auto save = [&](const std::string& title) {
    test::write_text(folder / "a.json",
                     R"({"version": 1, "cameras": [{"name": "a"}, {"name": "b"}], "title": )" + title + "}");
  };
  const auto until = [&](const std::function<bool()>& holds) {
    for (int i = 0; i < 2000 && !holds(); ++i) player.step({}), std::this_thread::sleep_for(5ms);
    return holds();
  };
  save("\"one\"");
  load(std::bind_front(shows::load_scene_file, folder / "a.json"));
  player.follow_camera(1);
  player.seek(3s);
  player.paused = true;

  save("oops");
  ASSERT_TRUE(until([&] { return !player.error.empty(); }));
  EXPECT_THAT(player.error, HasSubstr("a.json: line 1"));
  EXPECT_EQ(player.show()->title, "one");
  save("\"the second\"");
  ASSERT_TRUE(until([&] { return player.show()->title == "the second"; }));
  EXPECT_EQ(player.error, "");
  EXPECT_EQ(player.time(), 3s);
  EXPECT_EQ(player.camera_index(), 1U);
  EXPECT_TRUE(player.paused);
}

TEST(Sketch, CornersLieOnTheStoreyThatWasClickedFirst) {
  // From 10 m up, looking straight down with north at the top, the picture is 20 m high on the ground.
  const Camera above{.eye = {0, 10, 0}, .target = {0, 0, 0}, .fov_y = std::numbers::pi_v<float> / 2, .up = {0, 0, -1}};
  const Triangles floor{{{{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}}}, {{{0, 0, 5}, {4, 0, 5}, {0, 4, 5}}}};
  Sketch sketch(Sketch::Kind::area);
  EXPECT_EQ(sketch.aim(above, {-0.1, 0.1}, floor), (DVec3{-2, -2, 0}));
  for (const glm::dvec2 point : {glm::dvec2(0.1, -0.1), {-0.1, 0.1}, {0.1, 0.1}})
    sketch.corners.push_back(sketch.aim(above, point, floor).value());
  EXPECT_EQ(sketch.corners.back().z, 5);
  EXPECT_EQ(entries_as_text(sketch.finish({.areas = {{"area 1"}}})).value(),
            R"x("area 2": "POLYGON ((1 1, -1 -1, 1 -1, 1 1))")x");
  sketch.corners.push_back({-1, 1, 5});
  EXPECT_THROW(static_cast<void>(sketch.finish({})), Exception) << "it crosses itself";
}

}  // namespace
}  // namespace throng::viewer
