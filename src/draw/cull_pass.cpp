#include "draw/cull_pass.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <shaders/bin_lists.hpp>
#include <shaders/bin_offsets.hpp>
#include <shaders/blend_bones.hpp>
#include <shaders/cull_groups.hpp>
#include <shaders/cull_members.hpp>
#include <shaders/slice_draws.hpp>
#include <shaders/split_draws.hpp>

namespace throng::draw {
namespace {

using namespace gpu::access;

void ensure_size(gpu::Context& context, gpu::Buffer& buffer, uint64_t bytes) {
  if (buffer.size() < bytes) context.frames.retire(std::exchange(buffer, gpu::Buffer(context.memory, bytes)));
}

std::array<uint32_t, kernel::work_header_size> make_header(const gpu::Device& device, const CrowdJob& job) {
  std::array<uint32_t, kernel::work_header_size> header{};
  for (const uint32_t queue : {kernel::work_mixed_queue, kernel::work_far_queue}) header[queue] = kernel::queue_run;
  header[kernel::work_pool_queue + 1] = header[kernel::work_pool_queue + 2] = 1;
  header[kernel::work_blob_draw] = 6;
  header[kernel::work_blob_draw + 1] = device.blank_instances(job.view->variant.eyes);
  for (uint32_t bin = 0; bin < job.detail.record.bins; ++bin) {
    const std::vector<MeshPart>& parts = job.figure().layouts[bin / job.detail.record.sides].parts;
    for (uint32_t part = 0; part < parts.size(); ++part) {
      const VkDrawIndexedIndirectCommand command{
          .indexCount = parts[part].index_count,
          .firstIndex = 4 * job.crowd->figure().address() + parts[part].first_index};
      for (const uint32_t draws : {kernel::work_draws, kernel::work_overflow_draws}) {
        std::memcpy(&header[draw_command_offset(draws, bin, part) / 4], &command, sizeof command);
      }
    }
  }
  return header;
}

void add_counts(CrowdStats& stats, std::span<const LevelInfo> levels, const uint32_t* slots, const MeshCounts& actors) {
  stats.levels.resize(levels.size());
  stats.blend_overflow += slots[kernel::work_overflow_count - kernel::work_level_counts];
  for (size_t level = 0; level < levels.size(); ++level) {
    const bool far = levels[level].encoding == Encoding::points;
    const uint64_t members = far ? slots[kernel::level_slots - (levels.size() - level)] : slots[level] + actors[level];
    const Tally tally{members, members * levels[level].triangles, far ? members * levels[level].vertices : 0,
                      far ? 0 : members * levels[level].vertices};
    stats.levels[level] += tally;
    stats.bands[far ? kernel::band_far : std::min<size_t>(level, kernel::band_middle)] += tally;
    stats.drawn += tally;
    stats.culled -= std::min(members, stats.culled);
  }
}

void record_bone_blends(const gpu::Recorder& recorder, std::span<const CrowdJob> jobs) {
  const auto blends = [](const CrowdJob& job) { return job.detail.may_have_meshes && job.detail.record.bone_bins > 0; };
  if (std::none_of(jobs.begin(), jobs.end(), blends)) return;
  recorder.barrier(compute, compute);
  for (const CrowdJob& job : jobs) {
    if (!blends(job)) continue;
    job.use(recorder, shaders::split_draws, {.eyes = job.view->variant.eyes}, {&job.selection->work});
    recorder.dispatch(1);
  }
  recorder.barrier(compute, compute);
  for (const CrowdJob& job : jobs) {
    if (!blends(job)) continue;
    job.use(recorder, shaders::blend_bones,
            {.step = job.view->options.motion,
             .tracks = job.state().tracks,
             .adjusted = job.state().adjusted & kernel::adjusted_by_gesture},
            {&job.selection->work, &job.selection->list});
    recorder.dispatch_indirect(job.selection->work, kernel::work_pool_queue);
  }
}

constexpr uint32_t slice_words = (kernel::work_header_size - kernel::work_draws) * kernel::draw_slices;

bool has_slices(const CrowdJob& job) {
  for (uint32_t level = 0; job.detail.may_have_meshes && level < job.figure().mesh_level_count(); ++level) {
    for (const MeshPart& part : job.figure().layouts[level].parts) {
      if (job.is_sliced(level, part)) return true;
    }
  }
  return false;
}

void record_slices(const gpu::Recorder& recorder, std::span<const CrowdJob> jobs) {
  if (std::ranges::any_of(jobs, has_slices)) recorder.barrier(compute, compute);
  for (const CrowdJob& job : jobs) {
    if (!has_slices(job)) continue;
    job.use(recorder, shaders::slice_draws, {.eyes = job.view->variant.eyes},
            {&job.selection->work, &job.selection->slices});
    recorder.dispatch(slice_words / 5);
  }
}

}  // namespace

void record_cull_reset(const gpu::Recorder& recorder, std::span<const CrowdJob> jobs) {
  for (const CrowdJob& job : jobs) {
    const kernel::WorkLayout at = kernel::work_layout(job.detail.record.groups, job.detail.record.bins);
    ensure_size(recorder.context, job.selection->work, 4ULL * at.size);
    recorder.write(job.selection->work, make_header(recorder.context.device, job));
    if (!job.detail.may_have_meshes) continue;
    ensure_size(recorder.context, job.selection->list,
                sizeof(uvec4) * kernel::pool_address(job.state().count, job.figure().rig.bones,
                                                     job.detail.record.pool_size * (job.view->options.motion ? 2 : 1)));
    if (has_slices(job)) ensure_size(recorder.context, job.selection->slices, 4ULL * slice_words);
    recorder.fill(job.selection->work, 0, 4ULL * at.block_counts, 4ULL * (at.mixed_groups - at.block_counts));
  }
}

void record_cull(const gpu::Recorder& recorder, std::span<const CrowdJob> jobs) {
  const auto dispatch_mixed_groups = [&](const CrowdJob& job) {
    recorder.dispatch_indirect(job.selection->work, kernel::work_mixed_queue);
  };
  for (const CrowdJob& job : jobs) {
    job.use(recorder, shaders::cull_groups, job.culling(job.wanted != nullptr),
            {&job.selection->work, &job.grouping->groups(), job.wanted});
    recorder.dispatch(job.detail.record.groups);
  }
  recorder.barrier(compute, compute);
  for (const CrowdJob& job : jobs) {
    job.use(recorder, shaders::cull_members, job.culling(job.state().has_actors), {&job.selection->work});
    dispatch_mixed_groups(job);
  }
  recorder.barrier(compute, compute);
  for (const CrowdJob& job : jobs) {
    if (!job.detail.may_have_meshes) continue;
    job.use(recorder, shaders::bin_offsets, {.eyes = job.view->variant.eyes}, {&job.selection->work});
    recorder.dispatch(64ULL * job.detail.record.bins);
  }
  recorder.barrier(compute, compute);
  for (const CrowdJob& job : jobs) {
    if (!job.detail.may_have_meshes) continue;
    job.use(recorder, shaders::bin_lists, {.eyes = job.view->variant.eyes},
            {&job.selection->work, &job.selection->list});
    dispatch_mixed_groups(job);
  }
  record_bone_blends(recorder, jobs);
  record_slices(recorder, jobs);
}

void record_count_readback(const gpu::Recorder& recorder, std::span<const CrowdJob> jobs, gpu::Slice batch_counts,
                           const std::shared_ptr<FrameStats>& stats, ViewId view) {
  // With occlusion, the late half adds to the early half's entries.
  std::map<uint32_t, size_t> entries;
  for (size_t i = 0; i < stats->crowds.size(); ++i) {
    if (stats->crowds[i].view == view) entries[stats->crowds[i].crowd.index] = i;
  }
  constexpr uint64_t bytes = 4ULL * kernel::counts_per_crowd;
  for (const CrowdJob& job : jobs) {
    const auto [entry, is_new] = entries.try_emplace(job.id.index, stats->crowds.size());
    if (is_new)
      stats->crowds.push_back(
          {.view = view, .crowd = job.id, .over_budget = job.over_budget, .culled = job.state().members});
    const std::byte* counts =
        job.batched ? std::exchange(batch_counts.mapped, batch_counts.mapped + bytes)
                    : recorder.read_back(job.selection->work, 4ULL * kernel::work_level_counts, bytes).mapped;
    MeshCounts actors{};
    for (const ActorDraw& actor : job.actors) ++actors[actor.level];
    recorder.frame.when_done(
        [stats, index = entry->second, counts, actors, levels = job.figure().levels, shown = job.selection->shown] {
          std::memcpy(shown->emplace().data(), counts, sizeof(MeshCounts));
          add_counts(stats->crowds[index], levels, reinterpret_cast<const uint32_t*>(counts), actors);
        });
  }
}

}  // namespace throng::draw
