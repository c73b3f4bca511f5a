// The order of a frame.
#include <algorithm>

#include "draw/cull_pass.hpp"
#include "draw/mesh_pass.hpp"
#include "gpu/stopwatch.hpp"
#include "stage/state.hpp"

namespace throng {

using namespace gpu::access;
using gpu::Stopwatch;
using stage::Round;
using stage::View;

namespace {

/// After all else, and for both rounds of a view with occlusion. Returns the number of draws.
uint32_t record_glass(const gpu::Recorder& recorder, const View& view, const Pass& pass) {
  uint32_t draws = 0;
  for (const Round* round : {&view.early, &view.late}) {
    for (const draw::CrowdJob& job : round->jobs) {
      if (job.state().options.glass && !job.over_budget) draws += record_meshes(recorder, job, pass);
    }
  }
  return draws;
}

/// A query leaves the list only once it is recorded, so a failure loses no answer.
template <typename Query, typename Record>
void record_queries(std::vector<Query>& queries, const Record& record) {
  for (; !queries.empty(); queries.pop_back()) record(queries.back());
}

}  // namespace

gpu::Recorder Stage::State::recorder_for(VkCommandBuffer commands) {
  if (!recording) fail(ErrorCode::wrong_order, "a frame must start with a record_update that succeeds");
  return {context, commands};
}

std::vector<motion::Watcher> Stage::State::watchers_of(CrowdId id) const {
  const store::Crowd& crowd = store.crowds[id];
  std::vector<motion::Watcher> watchers;
  views.for_each([&](ViewId, const View& view) {
    if (view.options.shadow || !view.lens) return;
    watchers.push_back({view.lens->eye, view.lens->perspective,
                        draw::choose_detail(crowd, view.options, *view.lens, {}, points).record});
  });
  // A crowd that is left out is in nobody's range.
  for (motion::Watcher& watcher : watchers)
    watcher.cull.max_distance = limiter.admits(id) && !crowd.options().hidden ? watcher.cull.max_distance : -1;
  return watchers;
}

draw::Grouping& Stage::State::grouping_for(CrowdId id) {
  draw::Grouping& grouping = groupings.at(id.index);
  if (const uint32_t count = store.crowds[id].count(); grouping.count() != count) {
    context.frames.retire(std::exchange(grouping, draw::Grouping(context.memory, count)));
    views.for_each([&](ViewId, View& view) { view.forget(context, id); });
  }
  return grouping;
}

void Stage::State::record_update(VkCommandBuffer commands, uint64_t frame, Seconds now) {
  latest_frame = std::max(latest_frame.value_or(frame), frame);
  const int64_t ticks = to_ticks(now);
  if (commands == VK_NULL_HANDLE) fail(ErrorCode::invalid_argument, "the command buffer is null");
  context.frames.check_next(frame);
  // An update that failed may have taken note of edits, and not yet have acted on them.
  const bool resumes = std::exchange(recording, nullptr) == nullptr && context.frames.any_begun();
  if (resumes)
    store.crowds.for_each([&](CrowdId id, const store::Crowd& crowd) { groupings.at(id.index).distrust(crowd); });
  context.frames.begin(commands, frame);
  const auto stats = in_flight.emplace_back(std::make_shared<FrameStats>(FrameStats{.frame = frame}));
  const gpu::Recorder recorder(context, commands);
  recorder.frame.when_done([stats, counted = &recorder.frame] {
    stats->dispatches = counted->dispatches;
    stats->barriers = counted->barriers;
  });
  Stopwatch stopwatch(recorder, {stats, &stats->passes});

  if (asked_precompile) {
    precompiled_frame = frame;
    precompiles_in_background = *std::exchange(asked_precompile, std::nullopt);
  }
  context.pipelines.count_into({stats, &stats->pipelines_compiled});
  shadow_sampling.record_setup(recorder);
  bool keeps_history = false;
  views.for_each([&](ViewId, const View& view) { keeps_history |= view.options.motion; });
  movers.prepare();
  stats->uploaded_bytes = store.record_update(recorder, ticks, keeps_history && !resumes);
  movers.record(recorder);
  for (const CrowdId id : store.update_order())
    motion::record_placing(recorder, store, store.crowds[id], resumes,
                           [&](CrowdId carrier) { return watchers_of(carrier); });
  for (const CrowdId id : store.update_order()) grouping_for(id).record(recorder, store, store.crowds[id]);
  readings.record(recorder);
  record_queries(find_queries, [&](const draw::FindQuery& query) { record_find(recorder, store, query); });
  record_queries(pose_queries, [&](const draw::PoseQuery& query) { record_pose_query(recorder, store, query); });
  record_queries(saves, [&](const Save& save) { record_save(recorder, save); });
  stopwatch.lap("update");
  recording = stats;
}

void Stage::State::prepare_view(const gpu::Recorder& recorder, View& view) {
  gpu::BoundLights lights = record_lights(recorder, view);
  kernel::ViewRecord record = view.lens->record;
  record.light = lights.record;
  if (const std::optional<Viewpoint> before = std::exchange(view.culled_from, view.lens->viewpoint)) {
    // With this frame's jitter in place of its own, the two cancel.
    glm::dmat4 unjitter(1);
    const vec2 shift = to_glm(view.lens->viewpoint.jitter) - to_glm(before->jitter);
    unjitter[3] = vec4(2.0F * shift / vec2(view.options.width, view.options.height), 0, 1);
    record.eyes[0].clip_before_from_local = unjitter * gpu::clip_from(*before, before->eye, view.lens->eye);
    record.eyes[1].clip_before_from_local =
        unjitter * gpu::clip_from(*before, before->right_eye.value_or(before->eye), view.lens->eye);
  }
  lights.variant.eyes = view.options.stereo ? 2 : 1;
  lights.variant.multisampled = view.options.samples > 1;
  lights.variant.shows_levels = lighting.shows_levels;
  view.job = {view.options,
              &store.heap.buffer(),
              recorder.uniform(record),
              std::move(lights.bindings),
              view.lens->counter_clockwise,
              lights.variant};
}

draw::CrowdJob Stage::State::job_for(const View& view, CrowdId id, draw::Selection& selection) const {
  const store::Crowd& crowd = store.crowds[id];
  draw::CrowdJob job{id,
                     &view.job,
                     &crowd,
                     &groupings.at(id.index),
                     draw::choose_detail(crowd, view.options, *view.lens, lighting.fog, points),
                     &selection};
  if (context.device.is_lavapipe()) {
    job.expected.fill(job.state().count);
    job.expected = selection.shown->value_or(job.expected);
  }
  return job;
}

void Stage::State::prepare_jobs(const gpu::Recorder& recorder, ViewId view_id) {
  View& view = views[view_id];
  view.early.jobs.clear();
  view.late.jobs.clear();
  view.early.culled_in_frame = view.late.culled_in_frame = std::nullopt;
  store.crowds.for_each([&](CrowdId id, const store::Crowd& crowd) {
    const std::optional<store::CrowdState>& state = crowd.state();
    if (!state || state->options.hidden || (view.options.shadow && state->options.shadows != Shadows::cascades)) return;
    if (!store::is_in(view.lens->viewpoint.sees, state->options)) return;
    draw::CrowdJob job = job_for(view, id, view.early.selections[id.index]);
    if (job.detail.out_of_sight) {
      recording->crowds.push_back({.view = view_id,
                                   .crowd = id,
                                   .culled = state->members,
                                   .levels = std::vector<Tally>(job.figure().levels.size())});
      return;
    }
    if (view.occlusion)
      job.wanted = &view.histories.try_emplace(id.index, recorder, job.detail.record.groups).first->second.seen;
    job.actors = choose_actor_draws(crowd, *view.lens, job.detail);
    job.over_budget = !limiter.admits(id);
    job.detail.may_have_points &= !job.over_budget;
    view.early.jobs.push_back(std::move(job));
  });
  draw::choose_batch(view.early.jobs);
}

void Stage::State::record_rounds(const gpu::Recorder& recorder, std::span<const ViewId> ids, Round View::*round) {
  Stopwatch stopwatch(recorder, {recording, &recording->passes});
  const auto each_far_pass = [&](const auto& step) {
    for (const ViewId id : ids) {
      Round& own = views[id].*round;
      for (draw::FarPass* pass : {&own.far, &own.blobs}) step(*pass, views[id].job, own.jobs);
    }
  };
  std::vector<draw::CrowdJob> jobs;
  for (const ViewId id : ids)
    std::ranges::copy_if((views[id].*round).jobs, std::back_inserter(jobs), std::not_fn(&draw::CrowdJob::batched));

  recorder.barrier(transfer | compute | graphics, transfer | compute);
  record_cull_reset(recorder, jobs);
  each_far_pass([&](draw::FarPass& pass, const draw::ViewJob&, const auto& own) { pass.record_reset(recorder, own); });
  recorder.barrier(transfer | compute, compute | graphics);
  draw::record_cull(recorder, jobs);
  stopwatch.lap("cull");

  each_far_pass([&](draw::FarPass& pass, const draw::ViewJob&, const auto& own) { pass.record_splats(recorder, own); });
  recorder.barrier(compute, compute);
  each_far_pass(
      [&](draw::FarPass& pass, const draw::ViewJob& view, const auto&) { pass.record_tiles(recorder, view); });
  recorder.start_pacing();
  recorder.barrier(compute, graphics | transfer);
  for (const ViewId id : ids) {
    Round& own = views[id].*round;
    const gpu::Slice batch_counts = own.far.record_readback(recorder, recording);
    static_cast<void>(own.blobs.record_readback(recorder, recording));
    record_count_readback(recorder, own.jobs, batch_counts, recording, id);
    own.culled_in_frame = recorder.frame.number();
  }
  recorder.barrier(transfer, host);
  stopwatch.lap("splat");
}

void Stage::State::record_picks(const gpu::Recorder& recorder, View& view) {
  const auto draw_ids = [&](const draw::ViewJob& pixel, const Pass& pass) {
    for (const Round* round : {&view.early, &view.late}) {
      if (!round->culled_in_frame) continue;
      for (draw::CrowdJob job : round->jobs) {
        job.view = &pixel;
        if (job.is_solid()) recording->draws += record_meshes(recorder, job, pass);
      }
      recording->draws += round->far.record_resolve(recorder, pixel, pass);
    }
  };
  record_queries(view.picks, [&](const draw::PickQuery& query) {
    view.picking->record(recorder, store, view.job, *view.lens, query, draw_ids);
  });
}

void Stage::State::record_cull(VkCommandBuffer commands, std::span<const ViewId> ids) {
  const gpu::Recorder recorder = recorder_for(commands);
  for (const ViewId id : ids) {
    if (!views[id].lens) fail(ErrorCode::wrong_order, "a view must be aimed before it is culled");
    if (views[id].early.culled_in_frame == recorder.frame.number() || std::count(ids.begin(), ids.end(), id) > 1) {
      fail(ErrorCode::wrong_order, "a view is culled once a frame");
    }
  }
  for (const ViewId id : ids) {
    prepare_view(recorder, views[id]);
    prepare_jobs(recorder, id);
  }
  record_rounds(recorder, ids, &View::early);
  for (const ViewId id : ids) {
    if (!views[id].occlusion) record_picks(recorder, views[id]);
  }
}

void Stage::State::record_cull_late(VkCommandBuffer commands, ViewId id, const DepthImage& depth) {
  const gpu::Recorder recorder = recorder_for(commands);
  View& view = views[id];
  if (!view.occlusion) fail(ErrorCode::wrong_order, "only a view with occlusion is culled late");
  if (view.early.culled_in_frame != recorder.frame.number() || view.late.culled_in_frame) {
    fail(ErrorCode::wrong_order, "a view is culled late once a frame, after record_cull");
  }
  if (depth.view == VK_NULL_HANDLE) fail(ErrorCode::invalid_argument, "the depth image's view is null");

  Stopwatch stopwatch(recorder, {recording, &recording->passes});
  recorder.barrier(compute, compute);
  view.occlusion->record_pyramid(recorder, view.job, depth);
  view.late.jobs = view.early.jobs;
  for (draw::CrowdJob& job : view.late.jobs) {
    const draw::History& history = view.histories.at(job.id.index);
    view.occlusion->record_test(recorder, job, history);
    job.selection = &view.late.selections[job.id.index];
    job.wanted = &history.late;
    job.actors.clear();
  }
  stopwatch.lap("occlusion", id);
  record_rounds(recorder, {&id, 1}, &View::late);
  record_picks(recorder, view);
}

void Stage::State::record_draw(VkCommandBuffer commands, ViewId id, Round View::*round, const Pass& pass) {
  const gpu::Recorder recorder = recorder_for(commands);
  View& view = views[id];
  const Round& own = view.*round;
  if (own.culled_in_frame != recorder.frame.number())
    fail(ErrorCode::wrong_order, "a view must be culled in the frame that draws it");
  if (view.options.shadow && pass.output != Output::depth)
    fail(ErrorCode::invalid_argument, "a shadow view draws only depth");
  if (pass.output == Output::motion && !view.options.motion)
    fail(ErrorCode::invalid_argument, "only a view whose options ask for motion can draw it");
  if (pass.depth_format == VK_FORMAT_UNDEFINED ||
      (pass.output != Output::depth && !pass.shading && pass.colour_format == VK_FORMAT_UNDEFINED)) {
    fail(ErrorCode::invalid_argument,
         "a pass needs its depth format, and its colour format unless it draws only depth");
  }

  if (pass.shading && pass.output != Output::colour)
    fail(ErrorCode::invalid_argument, "a shading is for a pass of colour");
  view.job.shading = pass.shading ? &shadings[pass.shading] : nullptr;
  if (pass.shading) view.job.shading->bind(recorder, pass.shading_sets);
  const bool our_colour = pass.output == Output::colour && !pass.shading;
  if ((pass.has_data && pass.surface_format == VK_FORMAT_UNDEFINED) || (!our_colour && gpu::attachments_of(pass) > 1))
    fail(ErrorCode::invalid_argument, "a pass's data needs its surface, and that needs our own shading of colour");

  Stopwatch stopwatch(recorder, {recording, &recording->passes});
  recorder.cover(view.options.width, view.options.height);
  if (our_colour) {
    for (const draw::CrowdJob& job : own.jobs)
      recording->draws += !job.is_solid() ? 0 : record_mesh_blobs(recorder, job, pass);
    recording->draws += own.blobs.record_resolve(recorder, view.job, pass);
  }
  for (const draw::CrowdJob& job : own.jobs)
    recording->draws += !job.is_solid() ? 0 : record_meshes(recorder, job, pass);
  stopwatch.lap("meshes", id, !context.device.is_old_lavapipe());
  recording->draws += own.far.record_resolve(recorder, view.job, pass);
  if (our_colour && (!view.occlusion || round == &View::late)) recording->draws += record_glass(recorder, view, pass);
  stopwatch.lap("resolve", id, !context.device.is_old_lavapipe());
  if (precompiled_frame != recorder.frame.number()) return;
  dry_run(commands, view, pass);
  context.pipelines.compile_requested(precompiles_in_background);
}

void Stage::State::finish(FrameStats& stats) {
  std::vector<stage::DrawLimiter::Optional> optional;
  store.crowds.for_each([&](CrowdId id, const store::Crowd& crowd) {
    if (crowd.options().priority) optional.push_back({id, *crowd.options().priority});
  });
  limiter.observe(stats, std::move(optional));
  for (CrowdStats& crowd : stats.crowds) {
    if (crowd.over_budget) {
      crowd = {crowd.view,
               crowd.crowd,
               {},
               true,
               crowd.culled + crowd.drawn.members,
               std::vector<Tally>(crowd.levels.size())};
    }
    stats.drawn += crowd.drawn;
  }
  stats.gpu_bytes = context.memory.device_bytes();
}

}  // namespace throng
