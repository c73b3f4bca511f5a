// Allocations that fail and devices that are lost, on the strict driver.
#include <execinfo.h>

#include <cstdlib>
#include <map>
#include <set>
#include <shaders/faults_drift.hpp>

#include "host/host.hpp"
#include "host/strict_driver.hpp"
#include "support/support.hpp"
#include "throng/builtin.hpp"
#include "throng/layer.hpp"
#include "throng/renderer.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;
using strict_driver::live_objects;
using strict_driver::set_saboteur;

/// Whether a frame is lost if this call fails.
bool is_fatal(std::string_view call) {
  return call == "vkEndCommandBuffer" || call == "vkQueueSubmit" || call == "vkWaitForFences" ||
         call == "vkGetQueryPoolResults";
}

/// Makes a call again and again, failing another of its allocations each time, until none is left to fail.
class Trials {
 public:
  explicit Trials(bool sabotages) : sabotages_(sabotages) {}

  template <typename Call>
  auto operator()(const Call& call) {
    failed_.clear();
    while (true) {
      struck_ = {};
      reached_.clear();
      if (sabotages_) set_saboteur([this](std::string_view name) { return judge(name); });
      auto result = call();
      set_saboteur({});
      if (struck_.empty()) return std::move(result).value();
      ++failures[struck_];
      EXPECT_TRUE(fails_with(result, ErrorCode::out_of_memory, "cannot")) << struck_;
    }
  }

  std::map<std::string, uint32_t> failures;  ///< By Vulkan function.

 private:
  using Stack = std::array<void*, 32>;

  /// Counting calls would skip some, since a retry does not make again what was kept. So a call is known by its stack,
  /// by how often that has been reached, and, if it makes an object, by how many there are.
  VkResult judge(std::string_view name) {
    if (!struck_.empty() || is_fatal(name)) return VK_SUCCESS;
    Stack stack{};
    backtrace(stack.data(), static_cast<int>(stack.size()));
    const bool repeats =
        name == "vkAllocateDescriptorSets" || name.starts_with("vkReset") || name.starts_with("vkBegin");
    if (!failed_.emplace(stack, reached_[stack]++, repeats ? 0 : live_objects()).second) return VK_SUCCESS;
    struck_ = name;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }

  bool sabotages_;
  std::string struck_;
  std::map<Stack, uint32_t> reached_;
  std::set<std::tuple<Stack, uint32_t, int>> failed_;
};

const Figure& person() {
  static const Figure figure = bake(builtin_source("blocky").value(), {.clips = {"walk"}}).value();
  return figure;
}

const Figure& box() {
  static const Figure figure = bake(builtin_source("box").value()).value();
  return figure;
}

/// From the origin into the distance.
std::vector<Transform> file_of(uint32_t count, float x, float step) {
  std::vector<Transform> transforms(count);
  for (uint32_t i = 0; i < count; ++i)
    transforms[i].position = {x + static_cast<float>(i % 3), 0, -step * static_cast<float>(i)};
  return transforms;
}

struct Outcome {
  std::vector<std::vector<uint8_t>> pictures;
  std::vector<Vec3> positions;                       ///< That were read back.
  std::vector<std::pair<uint32_t, uint32_t>> found;  ///< Without generations, which a failed add_crowd uses up.
  uint64_t steps = 0;
  uint64_t points = 0;
};

/// Two frames with some of everything that allocates. Every call goes through `trials`.
class Pageant {
 public:
  explicit Pageant(Trials& trials) : trials_(trials) {}

  Outcome run() {
    cast();
    draw(0s);
    recast();
    const auto read = trials_([&] { return stage_.read_members(flock_, 0, 40); });
    const auto drifted = trials_([&] { return stage_.read_members(drifters_, 0, 1); });
    const auto posed = trials_([&] { return stage_.read_pose(items_, {}); });
    const auto offered = trials_([&] { return stage_.offer({flock_, 3}); });
    const auto found = trials_([&] { return stage_.find(WorldSphere{{0, 0, 0}, 8}); });
    const auto hit = trials_([&] { return stage_.pick(renderer_.view(), 48, 32); });
    draw(50ms);

    for (const MemberMotion& member : read->value()) outcome_.positions.push_back(member.transform.position);
    outcome_.positions.insert(outcome_.positions.end(),
                              {drifted->value().at(0).transform.position, posed->value().positions.at(0),
                               offered->value().value().transform.position});
    std::vector<Member> members = found->value();
    members.push_back(hit->value().value().member);
    for (const Member& member : members) outcome_.found.emplace_back(member.crowd.index, member.index);
    outcome_.steps = stage_.swarm_state(flock_).value().steps;
    outcome_.points = stage_.stats().drawn.points;
    return outcome_;
  }

 private:
  CrowdId add(const Figure& figure, const std::vector<Transform>& transforms, const CrowdOptions& options = {}) {
    const CrowdId crowd = trials_([&] { return stage_.add_crowd(figure, transforms.size(), options); });
    trials_([&] { return stage_.place(crowd, 0, transforms); });
    return crowd;
  }

  void cast() {
    const auto terrain = std::make_shared<Terrain>(Terrain{{-20, 0, -20}, 40, 2, 2, {0, 0.5F, -0.5F, 0}});
    trials_([&] { return renderer_.set_scenery({.ground = Ground{.grain = 0, .terrain = terrain}}); });
    people_ = add(person(), file_of(70, 0, 2), {.follows_ground = true, .shadows = Shadows::blob});
    trials_([&] { return stage_.promote({people_, 1}); });
    items_ = add(box(), file_of(1, 0, 0));
    const Attachment held{{people_, 0}, "hand.r", {.scale = {0.4F, 0.4F, 0.4F}}};
    trials_([&] { return stage_.attach(items_, 0, {&held, 1}); });

    flock_ = add(box(), file_of(40, 0, 0));
    trials_([&] { return stage_.add_swarm(flock_, {.centre = {-4, 4, -6}, .half_size = {3, 2, 3}, .size = 0.4F}); });
    trials_([&] { return stage_.step_swarm(flock_); });
    drifters_ = add(box(), file_of(1, 4, 0));
    trials_([&] { return stage_.set_values(drifters_, 0, std::array<MemberValues, 1>{{{0, 10, 0, 0}}}); });
    const MotionProgram drift{.spirv = shaders::faults_drift, .positions = {{-9, -9, -9}, {9, 9, 9}}};
    trials_([&] { return stage_.set_motion_program(drifters_, drift); });
    show_layer(-3);
  }

  /// Edits that an update acts on once, and that make the heap grow.
  void recast() {
    trials_([&] { return stage_.add_members(items_, 3000); });
    trials_([&] { return stage_.set_hidden(items_, 1, 3000, true); });
    trials_([&] { return stage_.place(people_, 69, std::array{Transform{{0, 0, 3}}}); });
    trials_([&] { return stage_.set_obstacles(flock_, std::array{Obstacle{.centre = {-4, 4, -6}}}); });
    show_layer(-5);
    trials_([&] { return renderer_.resize(96, 64); });
  }

  void show_layer(double x) {
    trials_([&] { return layer_.set_static({.models = {model_}, .placements = {{.position = {x, 1, -1}}}}); });
    trials_([&] {
      layer_.set_dynamic({.models = {model_}, .placements = {{.position = {x, 1, 1}}}}).value();
      return layer_.commit();
    });
  }

  void draw(Seconds now) {
    trials_([&] { return renderer_.draw({{0, 2, 7}, {0, 1, 3}}, now); });
    outcome_.pictures.push_back(trials_([&] { return renderer_.picture(); }).rgba);
  }

  Trials& trials_;
  Renderer renderer_ = Renderer::create({.width = 80,
                                         .height = 60,
                                         .samples = 1,
                                         .occlusion = true,
                                         .cascades = 1,
                                         .shadow_map_size = 64,
                                         .on_validation_message = [](std::string_view text) { ADD_FAILURE() << text; },
                                         .stage = {.points_per_triangle = 2}})
                           .value();
  Stage& stage_ = renderer_.stage();
  Model model_{bake(builtin_source("box").value()).value()};
  Layer layer_{Models(stage_, {.workers = 0}), Palettes(stage_)};
  CrowdId people_, items_, flock_, drifters_;
  Outcome outcome_;
};

class Faults : public testing::Test {
 protected:
  Faults() {
    // Newer loaders read the second variable, and prefer it.
    for (const char* name : {"VK_ICD_FILENAMES", "VK_DRIVER_FILES"}) setenv(name, THRONG_STRICT_ICD, 1);
    TestDevice::shared();
    objects_ = live_objects();
  }
  ~Faults() override { set_saboteur({}); }
  void TearDown() override { EXPECT_EQ(leaked(), 0); }

  [[nodiscard]] int leaked() const { return live_objects() - objects_; }

  static constexpr auto device_lost = [](std::string_view) { return VK_ERROR_DEVICE_LOST; };
  const RendererOptions tiny{.width = 8, .height = 8, .outputs = {Output::id}, .cascades = 1, .shadow_map_size = 8};
  const Shot shot{.sight = {.eye = {0, 1, 6}, .target = {0, 0, 0}}, .view = {32, 24}, .output = Output::depth};

 private:
  int objects_ = 0;
};

TEST_F(Faults, ARendererThatCannotBeMadeLeavesNothingBehind) {
  Trials trials(true);
  trials([&] {
    EXPECT_EQ(leaked(), 0);
    return Renderer::create(tiny);
  });
  EXPECT_EQ(trials.failures["vkCreateDevice"], 1);
  EXPECT_GT(trials.failures["vkAllocateMemory"], 1);
}

TEST_F(Faults, AfterEachAllocationHasFailedThePicturesAndAnswersAreTheSame) {
  Trials none(false);
  const Outcome expected = Pageant(none).run();
  EXPECT_GT(expected.points, 0);
  EXPECT_EQ(expected.steps, 4);

  Trials each(true);
  const Outcome outcome = Pageant(each).run();
  EXPECT_TRUE(outcome.pictures == expected.pictures);
  EXPECT_TRUE(outcome.positions == expected.positions);
  EXPECT_EQ(outcome.found, expected.found);
  EXPECT_EQ(outcome.steps, expected.steps);
  for (const char* kind : {"Buffer", "BufferView", "Image", "ImageView", "Sampler", "QueryPool", "DescriptorPool",
                           "ShaderModule", "ComputePipelines", "GraphicsPipelines"})
    EXPECT_GT(each.failures[std::string("vkCreate") + kind], 0) << kind;
  for (const auto& [call, count] : each.failures) RecordProperty(call, static_cast<int>(count));
}

TEST_F(Faults, AFrameThatFailsBetweenTwoInFlightHarmsNeither) {
  Host host;
  const auto three_frames = [&](int failing_call) {
    const CrowdId crowd = host.stage.add_crowd(box(), 200, {.follows_ground = true}).value();
    const ViewId view = host.stage.add_view(shot.view).value();
    host.stage.aim(view, shot.sight.viewpoint(shot.view)).value();
    host.stage.place(crowd, 0, file_of(200, 100, 1)).value();
    host.record(shot);
    host.stage.place(crowd, 0, file_of(200, -1, 1)).value();
    const auto found = host.stage.find(WorldSphere{{}, 3}).value();

    int calls = 0;
    set_saboteur([&](std::string_view) { return ++calls == failing_call ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_SUCCESS; });
    Result<void> result = host.stage.record_update(host.commands(), host.next_frame(), {});
    if (result) result = host.stage.record_cull(host.commands(), {&view, 1});
    set_saboteur({});
    EXPECT_EQ(!result, calls == failing_call) << failing_call;

    host.record(shot);
    const Picture last = host.finish().at(1);
    EXPECT_EQ(found->value().size(), 3) << failing_call;
    host.stage.remove_view(view).value();
    host.stage.remove_crowd(crowd).value();
    return std::pair(last, calls);
  };
  three_frames(0);
  const auto [expected, calls] = three_frames(0);
  EXPECT_GT(expected.coverage(), 0);
  for (int call = 1; call <= calls; ++call) EXPECT_EQ(differing(three_frames(call).first, expected), 0) << call;
}

TEST_F(Faults, AStageReadsNothingFromALostDeviceAndBeginsNoFrame) {
  Host host;
  host.stage.add_crowd(box(), 1).value();
  const auto answer = host.stage.find(WorldSphere{{}, 3}).value();
  host.stage.record_update(host.commands(), 1, {}).value();
  host.submit();
  TestDevice::shared().wait();

  set_saboteur(device_lost);
  EXPECT_TRUE(fails_with(host.stage.frame_done(1), ErrorCode::device, "lost"));
  EXPECT_TRUE(fails_with(host.stage.add_crowd(person(), 1), ErrorCode::device, "lost"));
  EXPECT_FALSE(answer->has_value());
  // A real driver may let calls succeed after the loss.
  set_saboteur({});
  EXPECT_TRUE(fails_with(host.stage.record_update(host.commands(), 2, {}), ErrorCode::device, "lost"));
  EXPECT_TRUE(fails_with(host.stage.frame_done(1), ErrorCode::device, "lost"));
}

TEST_F(Faults, ARendererThatLosesAFrameSaysSoFromThenOn) {
  for (const auto& [call, error] : {std::pair("vkEndCommandBuffer", VK_ERROR_OUT_OF_HOST_MEMORY),
                                    {"vkQueueSubmit", VK_ERROR_OUT_OF_DEVICE_MEMORY},
                                    {"vkQueueSubmit", VK_ERROR_DEVICE_LOST},
                                    {"vkWaitForFences", VK_ERROR_DEVICE_LOST},
                                    {"vkGetQueryPoolResults", VK_ERROR_DEVICE_LOST}}) {
    SCOPED_TRACE(call);
    Renderer renderer = Renderer::create(tiny).value();
    set_saboteur([fatal = std::pair(call, error)](std::string_view name) {
      return name == fatal.first ? fatal.second : VK_SUCCESS;
    });
    EXPECT_TRUE(fails_with(renderer.update({}), ErrorCode::device, "cannot"));
    set_saboteur({});
    EXPECT_TRUE(fails_with(renderer.draw({}, {}), ErrorCode::device, "cannot"));
    EXPECT_FALSE(renderer.picture());

    set_saboteur(device_lost);
    Layer layer(Models(renderer.stage(), {.workers = 0}), Palettes(renderer.stage()));
    layer.set_static({.models = {Model(box())}, .placements = {{}}}).value();
    EXPECT_TRUE(fails_with(layer.commit(), ErrorCode::device, "lost"));
    set_saboteur({});
  }
}

TEST_F(Faults, FiguresShareTheAllocationsAndSamplersThatDevicesCount) {
  Host host;
  host.stage.reserve(16 << 20, 0).value();
  std::map<std::string, int> calls;
  set_saboteur([&](std::string_view name) { return ++calls[std::string(name)], VK_SUCCESS; });
  const Scratch scratch;
  box().save(scratch / "box.throng").value();
  for (int i = 0; i < 64; ++i) host.stage.add_figure(Figure::load(scratch / "box.throng").value()).value();
  set_saboteur({});
  EXPECT_EQ(calls["vkCreateImage"], 64);
  EXPECT_LT(calls["vkAllocateMemory"], 8);
  EXPECT_EQ(calls["vkCreateSampler"], 1);
}

TEST_F(Faults, AProgramsBufferMustBeAlignedAsTheDeviceAsks) {
  Host host;
  const CrowdId crowd = host.stage.add_crowd(box(), 1).value();
  MotionProgram drift{.spirv = shaders::faults_drift};
  drift.buffer.offset = 16;
  EXPECT_TRUE(fails_with(host.stage.set_motion_program(crowd, drift), ErrorCode::invalid_argument, "256 bytes"));
}

TEST_F(Faults, GpuTimesSurviveATimerThatWraps) {
  Renderer renderer = Renderer::create({.width = 256, .height = 256, .cascades = 0}).value();
  const auto start = std::chrono::steady_clock::now();
  renderer.draw({}, {}).value();
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
  EXPECT_GT(renderer.stats().gpu_ms.value(), 0);
  EXPECT_LT(renderer.stats().gpu_ms.value(), elapsed.count());
}

}  // namespace
}  // namespace throng::test
