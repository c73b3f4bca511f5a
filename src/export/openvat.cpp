// OpenVAT's single-row layout with packed normals: a column for each vertex, and a row for each frame in each half.
#include <algorithm>
#include <glm/gtc/packing.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "base/failure.hpp"
#include "base/parallel.hpp"
#include "export/glb.hpp"
#include "formats/exr.hpp"
#include "throng/limits.hpp"

namespace throng::exports {
namespace {

/// The format's rates are whole numbers, so a figure's own frames seldom fit, and clips are sampled again.
constexpr std::array<float, 9> usual_rates{24, 25, 30, 48, 60, 90, 120, 180, 240};
/// Of the figure's diagonal: what sampling again may add to the bake's error, and the largest jump of a loop.
constexpr float resampling_tolerance = 0.0015F;
constexpr float widest_seam = 0.05F;
constexpr uint32_t probed_vertices = 256;

vec3 to_blender(vec3 v) {
  return {v.x, -v.z, v.y};
}

/// Rows lie on the clock, so only a clip's last interval can be short.
ClipPhase phase_of_row(const ExportedClip& clip, float rate, uint32_t row) {
  if (row == 0) return {clip.index, 0};
  return {clip.index, row >= intervals_at(clip, rate) ? 1 : static_cast<float>(row) / rate / clip.duration};
}

/// Both are straight between their frames, and they meet at the rows, so they lie furthest apart at a figure's frame.
bool follows_clip(const Job& job, const ExportedClip& clip, float rate) {
  const ExportedLevel& level = job.levels.front();
  for (uint32_t frame = 1; frame < clip.intervals; ++frame) {
    const float phase = fraction(frame, clip.intervals);
    const float exact = phase * clip.duration * rate;
    const auto row = static_cast<uint32_t>(std::min(exact, 1e9F));
    for (uint32_t i = 0; i < level.vertices; i += 1 + level.vertices / probed_vertices) {
      const vec3 played =
          glm::mix(job.posed(level.index, phase_of_row(clip, rate, row), i).position,
                   job.posed(level.index, phase_of_row(clip, rate, row + 1), i).position, glm::fract(exact));
      const vec3 wanted = job.posed(level.index, {clip.index, phase}, i).position;
      if (glm::distance(played, wanted) > resampling_tolerance * job.diagonal()) return false;
    }
  }
  return true;
}

uint64_t count_frames(const Job& job, std::span<const float> rates) {
  uint64_t frames = 0;
  for (size_t i = 0; i < rates.size(); ++i) frames += intervals_at(job.clips[i], rates[i]) + 1;
  return frames;
}

std::vector<float> choose_rates(const Job& job, std::vector<std::string>& warnings) {
  const auto fit = [&](std::span<const float> rates) {
    return 2 * count_frames(job, rates) <= job.options.max_texture_px;
  };
  std::vector<float> rates(job.clips.size(), job.options.fps.value_or(usual_rates.front()));
  if (rates.front() != std::floor(rates.front())) {
    fail(ErrorCode::invalid_argument, "OpenVAT's frame rates are whole numbers, and {} is not", rates.front());
  }
  if (!fit(rates)) {
    fail(ErrorCode::over_limit,
         "at {} frames a second its clips need a texture of {} rows, and the limit is {}. Keep fewer with --clips, "
         "lower --fps, or raise --max-texture.",
         rates.front(), 2 * count_frames(job, rates), job.options.max_texture_px);
  }
  if (job.options.fps) return rates;

  parallel_for(rates.size(), [&](size_t i) {
    rates[i] = *std::find_if(usual_rates.begin(), usual_rates.end() - 1,
                             [&](float rate) { return follows_clip(job, job.clips[i], rate); });
  });
  for (auto cap = usual_rates.rbegin(); !fit(rates); ++cap) {
    for (float& rate : rates) rate = std::min(rate, *cap);
    warnings = {fmt::format("its clips have at most {} frames a second, to fit a texture of {} rows", *cap,
                            job.options.max_texture_px)};
  }
  return rates;
}

Json describe_clips(const Job& job, std::span<const float> rates, std::vector<ClipPhase>& rows) {
  Json clips;
  std::set<std::string> taken;
  for (size_t i = 0; i < rates.size(); ++i) {
    const ExportedClip& clip = job.clips[i];
    const size_t start = rows.size() + 1;
    for (uint32_t row = 0; row <= intervals_at(clip, rates[i]); ++row)
      rows.push_back(phase_of_row(clip, rates[i], row));
    // Names are keys here, but a model's clips may share one.
    std::string name = as_valid_utf8(clip.name);
    while (!taken.insert(name).second) name += fmt::format(".{}", i);
    clips[name] = {{"startFrame", start},
                   {"endFrame", rows.size()},
                   {"framerate", static_cast<int>(rates[i])},
                   {"looping", clip.seam <= widest_seam * job.diagonal()}};
  }
  return clips;
}

void write_vat_level(const Job& job, const ExportedLevel& level, std::span<const ClipPhase> rows, const Json& clips,
                     StagedFolder& folder) {
  const size_t half = rows.size() * level.vertices;
  check_bytes(2 * half * 3 * sizeof(uint16_t), limits::figure_bytes);
  GlbContents glb{job.at_rest(level.index), {"TEXCOORD_1", 2}};
  const auto for_each_texel = [&](const auto& visit) {
    parallel_for(rows.size(), [&](size_t row) {
      for (uint32_t i = 0; i < level.vertices; ++i) {
        const kernel::PosedVertex posed = job.posed(level.index, rows[row], i);
        visit(row, i, to_blender(posed.position - glb.vertices[i].position), to_blender(posed.normal));
      }
    });
  };

  std::vector<Bounds> reaches(rows.size());
  for_each_texel([&](size_t row, uint32_t, vec3 offset, vec3) { reaches[row].add(offset); });
  Bounds reach;
  for (const Bounds& row : reaches) reach.add(row);
  if (!is_finite(reach.size())) fail(ErrorCode::bad_file, "its frames have a number that is not finite");
  const dvec3 tenths = glm::floor(dvec3(reach.min) * 10.0);
  const dvec3 low = tenths / 10.0;
  const dvec3 high = glm::max(glm::ceil(dvec3(reach.max) * 10.0), tenths + 1.0) / 10.0;

  std::array<std::vector<uint16_t>, 3> planes;
  planes.fill(std::vector<uint16_t>(2 * half));
  for_each_texel([&](size_t row, uint32_t vertex, vec3 offset, vec3 normal) {
    const vec3 remapped = (dvec3(offset) - low) / (high - low);
    for (int c = 0; c < 3; ++c) {
      planes[c][row * level.vertices + vertex] = glm::packHalf1x16(remapped[c]);
      planes[c][row * level.vertices + vertex + half] = glm::packHalf1x16(normal[c] * 0.5F + 0.5F);
    }
  });
  for (uint32_t i = 0; i < level.vertices; ++i) {
    glb.attribute.values.push_back(fraction(2 * i + 1, 2ULL * level.vertices));
    glb.attribute.values.push_back(fraction(1, 4 * rows.size()));
  }
  glb.bake_id = checksum_of(bytes_of(planes[0]));

  HalfPlanes named;
  for (size_t c = 0; c < 3; ++c) named[{"RGB"[c]}] = std::move(planes[c]);
  folder.add(level.stem + "_vat.exr", encode_exr(named, level.vertices));
  write_glb(job, level, {&glb, 1}, folder);
  const Json remap{{"Min", {low.x, low.y, low.z}}, {"Max", {high.x, high.y, high.z}}, {"Frames", rows.size()}};
  folder.add(level.stem + "-remap_info.json",
             as_text({{"os-remap", remap}, {"animations", clips}, {"throngBake", glb.bake_id}}));
}

}  // namespace

std::vector<std::string> write_openvat(const Job& job, StagedFolder& folder) {
  for (const ExportedLevel& level : job.levels) {
    if (level.vertices <= job.options.max_texture_px) continue;
    fail(ErrorCode::over_limit,
         "OpenVAT needs a column for each of its {0} vertices, and textures are limited to {1}. Pass --max-vertices "
         "{1}, or raise --max-texture.",
         level.vertices, job.options.max_texture_px);
  }
  std::vector<std::string> warnings;
  std::vector<ClipPhase> rows;
  const Json clips = describe_clips(job, choose_rates(job, warnings), rows);
  for (const ExportedLevel& level : job.levels) write_vat_level(job, level, rows, clips, folder);
  return warnings;
}

}  // namespace throng::exports
