// What happens to a static set on its way to the screen.
#include <random>
#include <set>

#include "layer/world.hpp"

namespace throng::test {
namespace {

using Commits = World;

TEST_F(Commits, TheOldSetStaysAndTheMovingSetMovesUntilTheSwap) {
  show(set_of({one}, 5));
  const Gated fine;
  const Commit commit = begin(set_of({fine.model}, 50));
  for (uint32_t moving : {3U, 9U, 1U, 0U}) {
    layer.set_dynamic(set_of({three}, moving)).value();
    layer.commit().value();
    layer.update();
    EXPECT_EQ(cubes_drawn(), 5 + 3 * moving);
    EXPECT_TRUE(layer.preparing() && models.has(one));
    EXPECT_EQ(layer.progress().uploads_waiting(), 1);
  }
  fine.gate->open = true;
  while (!commit.done()) {
    layer.update();
    ASSERT_EQ(cubes_drawn(), commit.done() ? 100 : 5);
  }
  EXPECT_TRUE(*commit.result());
  EXPECT_EQ(layer.progress(), (LayerProgress{1, 1, 1, 0, 50, 50, false}));
  EXPECT_FALSE(layer.preparing() || models.has(one) || stage.has_figure(baked_row(1)));
}

TEST_F(Commits, TheFirstFrameAfterASwapCompilesNothing) {
  show(set_of({one}));
  draw();
  PlacementSet shiny = set_of({two});
  shiny.palettes = {palettes.of("steel", std::vector<RoleColour>{{"leaf", {}, 0.2F, 1}}).value()};
  shiny.placements[0].palette = 0;
  const Commit commit = begin(shiny);
  while (!commit.done()) {
    layer.update();
    draw();
  }
  EXPECT_EQ(stage.stats().drawn.triangles, 24);
  EXPECT_EQ(stage.stats().pipelines_compiled, 0);
}

TEST_F(Commits, WithNoBudgetAFrameTakesOneStep) {
  const Commit commit = begin(set_of({one, two, three}, 2500));
  for (LayerProgress before; !commit.done(); before = layer.progress()) {
    layer.update(0);
    const LayerProgress now = layer.progress();
    const uint32_t steps = now.uploaded - before.uploaded + (now.placed > before.placed ? 1 : 0);
    ASSERT_LE(steps, 1);
    ASSERT_GE(steps, before.uploaded > 0 && before.placed < 7500 ? 1 : 0);
    ASSERT_LE(now.placed - before.placed, 1024);
    renderer().update({}).value();
  }
  EXPECT_EQ(cubes_drawn(), 6 * 2500);
}

TEST_F(Commits, MemoryIsReservedBeforeAnythingIsPlaced) {
  Renderer empty = Renderer::create({.width = 16, .height = 16, .samples = 1, .cascades = 0}).value();
  Layer fresh(Models(empty.stage(), {.workers = 1}), Palettes(empty.stage()));
  empty.update({}).value();
  const uint64_t before = empty.stage().stats().gpu_bytes;
  fresh.set_static(set_of({one, two}, 20'000)).value();
  fresh.commit_async().value();
  while (fresh.progress().uploaded == 0) fresh.update(0);
  empty.update({}).value();
  EXPECT_EQ(fresh.progress().placed, 0);
  EXPECT_GE(empty.stage().stats().gpu_bytes, before + 64 * 40'000);
}

TEST_F(Commits, ALargeSetIsCulledByChunksAndOnlyWhatChangedIsUploadedAgain) {
  layer = Layer(models, palettes, {.crowds = {.max_distance = 30, .shadows = Shadows::none}});
  PlacementSet set = set_of({one}, 70'000);
  set.models.push_back(two);
  set.placements.push_back({.model = 1});
  show(set);
  draw();
  uint64_t members = 0;
  for (const CrowdStats& crowd : stage.stats().crowds) members += crowd.drawn.members + crowd.culled;
  EXPECT_EQ(members, 70'001);
  EXPECT_EQ(stage.stats().crowds.size(), 4);

  layer.commit().value();
  draw();
  const uint64_t idle = stage.stats().uploaded_bytes;
  EXPECT_LT(idle, 4096);
  show(set);
  draw();
  EXPECT_EQ(stage.stats().uploaded_bytes, idle);
  set.placements.back().yaw = 1;
  show(set);
  draw();
  EXPECT_GT(stage.stats().uploaded_bytes, idle);
  EXPECT_LT(stage.stats().uploaded_bytes, idle + 8192);
}

TEST_F(Commits, ALaterSetTakesOverTheHandleAndTheBakesThatItNeeds) {
  const Gated shared, running, queued;
  const Commit first = begin(set_of({running.model, queued.model, shared.model}));
  running.await_worker();
  layer.set_static(set_of({shared.model, one})).value();
  EXPECT_EQ(layer.progress(), LayerProgress{});
  const Commit second = layer.commit_async().value();
  EXPECT_EQ(layer.progress().models, 2);
  EXPECT_FALSE(first.done());
  for (const Gated* gated : {&shared, &running, &queued}) gated->gate->open = true;
  EXPECT_TRUE(run(second) && first.done() && *first.result());
  EXPECT_EQ(cubes_drawn(), 3);
  EXPECT_EQ(running.gate->steps, 0);
  EXPECT_EQ(queued.gate->calls, 0);
  EXPECT_EQ(shared.gate->calls, 1);
}

TEST_F(Commits, FinishedUploadsOfAnAbandonedSetRemainUntilTheSwap) {
  begin(set_of({one, two}));
  while (layer.progress().uploaded == 0) layer.update(0);
  layer.set_static(set_of({three})).value();
  EXPECT_TRUE(models.has(one) && !models.has(two));
  layer.commit().value();
  EXPECT_FALSE(models.has(one));
}

TEST_F(Commits, ReleasingOrReplacingAModelStartsOver) {
  const Model changing(baked_row(1));
  const Commit commit = begin(set_of({changing, two}, 10));
  const auto place_some = [&] {
    while (layer.progress().placed == 0) layer.update(0);
  };
  place_some();
  models.release(two);
  EXPECT_FALSE(models.has(two));
  EXPECT_EQ(layer.progress(), (LayerProgress{2, 1, 1, 0, 20, 0, false}));
  place_some();
  models.replace(changing, four);
  EXPECT_EQ(layer.progress().placed, 0);
  EXPECT_TRUE(run(commit));
  EXPECT_EQ(cubes_drawn(), 60);
  EXPECT_FALSE(stage.has_figure(baked_row(1)));
}

TEST_F(Commits, CommitAfterSetStaticBlocksAndReusesTheWorkersBakes) {
  const Gated fine;
  fine.gate->open = true;
  const Commit commit = begin(set_of({fine.model}));
  await_bakes();
  show(set_of({fine.model}, 4));
  EXPECT_TRUE(commit.done() && *commit.result());
  EXPECT_EQ(cubes_drawn(), 8);
  EXPECT_EQ(fine.gate->calls, 1);
}

TEST_F(Commits, ACancelledOrFailedSetSaysWhyAndStaysPending) {
  show(set_of({one}));
  std::atomic<bool> broken = true;
  const Model flaky([&]() -> ModelData {
    if (broken) throw Exception({ErrorCode::io, "the disk is away"});
    return baked_row(3);
  });
  Commit cancelled = begin(set_of({flaky}));
  cancelled.cancel();
  EXPECT_TRUE(fails_with(cancelled.wait(), ErrorCode::cancelled, "cancelled"));
  EXPECT_TRUE(fails_with(run(layer.commit_async().value()), ErrorCode::io, "model 0: the disk is away"));
  EXPECT_FALSE(layer.preparing());
  EXPECT_EQ(cubes_drawn(), 1);
  broken = false;
  layer.commit().value();
  EXPECT_EQ(cubes_drawn(), 3);

  const Commit orphan = begin(set_of({two}));
  layer = Layer(Models(stage, {.workers = 0}), palettes, in_full);
  EXPECT_TRUE(fails_with(*orphan.result(), ErrorCode::cancelled, "destroyed"));
  EXPECT_TRUE(begin(set_of({four})).done());
  EXPECT_EQ(cubes_drawn(), 4);
}

TEST_F(Commits, KeepUnusedFreesOnlyWhatIsReleased) {
  layer = Layer(models, palettes, {.keep_unused = true, .crowds = in_full.crowds});
  show(set_of({one, two}));
  models.release(two);
  EXPECT_EQ(cubes_drawn(), 3);
  show(set_of({three}));
  EXPECT_TRUE(models.has(one) && !models.has(two) && !stage.has_figure(baked_row(2)));
}

/// The rules of docs/layers.md, with no threads and no stage. A set is the number of placements of each model.
struct Rules {
  using Set = std::array<uint32_t, 4>;
  Set shown{}, moving{};
  std::optional<Set> pending, pending_moving;
  bool preparing = false;
  std::array<bool, 4> has_id{};

  void show_moving() { moving = std::exchange(pending_moving, {}).value_or(moving); }
  void swap() {
    shown = std::exchange(pending, {}).value_or(shown);
    preparing = false;
  }
  [[nodiscard]] uint64_t cubes() const {
    uint64_t sum = 0;
    for (size_t i = 0; i < shown.size(); ++i) sum += (i + 1) * (shown[i] + moving[i]);
    return sum;
  }
};

TEST_F(Commits, RandomSequencesFollowTheRulesAndLeakNothing) {
  std::vector<Model> cast;
  for (int cubes = 1; cubes <= 4; ++cubes) cast.emplace_back([figure = baked_row(cubes)] { return figure; });
  const auto placements_of = [&](const Rules::Set& counts) {
    PlacementSet set;
    for (size_t i = 0; i < cast.size(); ++i) {
      if (counts[i] == 0) continue;
      set.placements.insert(set.placements.end(), counts[i], {.model = static_cast<uint32_t>(set.models.size())});
      set.models.push_back(cast[i]);
    }
    return set;
  };
  for (uint32_t seed = 0; seed < 6; ++seed) {
    std::mt19937 dice(seed);
    const auto roll = [&](uint32_t sides) { return static_cast<uint32_t>(dice() % sides); };
    const auto any_set = [&] { return Rules::Set{roll(3), roll(2), roll(2), roll(2)}; };
    models = Models(stage, {.workers = 2});
    layer = Layer(models, palettes, in_full);
    Rules rules;
    std::vector<Commit> waiting;
    for (int step = 0; step < 150; ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      const uint32_t action = roll(14);
      const uint32_t who = roll(4);
      bool swapped = false;
      bool cancelled = false;
      if (action < 2) {
        layer.set_static(placements_of(rules.pending.emplace(any_set()))).value();
        rules.preparing = false;
      } else if (action == 2) {
        layer.set_dynamic(placements_of(rules.pending_moving.emplace(any_set()))).value();
      } else if (action == 3) {
        layer.commit().value();
        rules.show_moving();
        swapped = rules.pending && !rules.preparing;
      } else if (action < 6) {
        const Commit commit = layer.commit_async().value();
        rules.show_moving();
        rules.preparing = rules.pending.has_value();
        ASSERT_EQ(commit.done(), !rules.preparing);
        if (rules.preparing) waiting.push_back(commit);
      } else if (action == 6 && rules.preparing) {
        swapped = who < 2;
        cancelled = !swapped;
        swapped ? waiting.back().wait().value() : waiting.back().cancel();
        rules.preparing = false;
      } else if (action == 7) {
        models.release(cast[who]);
        rules.has_id[who] = false;
      } else if (action == 8) {
        models.id(cast[who]).value();
        rules.has_id[who] = true;
      } else {
        layer.update(who == 0 ? 0 : 100);
        swapped = rules.preparing && waiting.back().done();  // The one thing that is the workers' to decide.
        renderer().update({}).value();
      }
      if (swapped) rules.swap();
      if (swapped || who == 1) {
        ASSERT_EQ(cubes_drawn(), rules.cubes());
      }

      ASSERT_EQ(layer.preparing(), rules.preparing);
      for (const Commit& commit : waiting) {
        ASSERT_EQ(commit.done(), swapped || cancelled);
        ASSERT_TRUE(!commit.done() || static_cast<bool>(*commit.result()) == swapped);
      }
      if (swapped || cancelled) waiting.clear();
      for (size_t i = 0; i < cast.size(); ++i) {
        const bool needed = rules.has_id[i] || rules.shown[i] > 0 || rules.moving[i] > 0;
        const bool wanted = rules.pending_moving && (*rules.pending_moving)[i] > 0;
        ASSERT_EQ(models.has(cast[i], 1), rules.has_id[i]);
        ASSERT_TRUE(!needed || models.has(cast[i])) << "model " << i << " is freed, and in use";
        ASSERT_TRUE(!swapped || needed || wanted || !models.has(cast[i])) << "model " << i << " outlives its set";
      }
    }
    layer = Layer(models, palettes);
    for (const Model& model : cast) models.release(model);
    EXPECT_EQ(models.count(), 0);
    for (int cubes = 1; cubes <= 4; ++cubes) EXPECT_FALSE(stage.has_figure(baked_row(cubes)));
    EXPECT_EQ(cubes_drawn(), 0);
  }
}

}  // namespace
}  // namespace throng::test
