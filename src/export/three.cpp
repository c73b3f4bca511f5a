// For web/throng-three.js: a plain GLB whose vertices are numbered, and a run of RGBA32F texels.
//
// With bones, the run opens with each vertex: one texel as below, and then a bone and a weight in each half texel.
// A frame is three rows of a matrix for each bone, sockets last. Without bones it is a texel for each vertex, and then
// the sockets. A vertex's texel is its position, and its normal as two 12-bit octahedral coordinates.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/failure.hpp"
#include "export/glb.hpp"
#include "kernel/pack.hpp"
#include "throng/limits.hpp"

namespace throng::exports {
namespace {

constexpr uint32_t texels_per_matrix = 3;

vec4 vertex_texel(const kernel::PosedVertex& vertex) {
  return {vertex.position, static_cast<float>(kernel::pack_normal(vertex.normal, 12))};  // A float holds 24 bits.
}

uint32_t intervals_of(const Job& job, const ExportedClip& clip) {
  return job.options.fps ? intervals_at(clip, *job.options.fps) : clip.intervals;
}

void add_skin(const Job& job, const ExportedLevel& level, uint32_t pairs, std::vector<vec4>& texels) {
  for (uint32_t vertex = 0; vertex < level.vertices; ++vertex) {
    texels.push_back(vertex_texel(job.bound(level.index, vertex)));
    std::vector<Influence> influences = job.influences(level.index, vertex);
    influences.resize(size_t{2} * pairs);
    for (size_t i = 0; i < influences.size(); i += 2) {
      texels.emplace_back(influences[i].bone, fraction(influences[i].weight, whole_weight), influences[i + 1].bone,
                          fraction(influences[i + 1].weight, whole_weight));
    }
  }
}

void add_frame(const Job& job, const ExportedLevel& level, ClipPhase at, std::vector<vec4>& texels) {
  for (uint32_t vertex = 0; !job.has_bones() && vertex < level.vertices; ++vertex) {
    texels.push_back(vertex_texel(job.posed(level.index, at, vertex)));
  }
  for (uint32_t bone = job.has_bones() ? 0 : job.figure->first_socket_bone(); bone < job.figure->rig.bones; ++bone) {
    const mat4 rows = glm::transpose(job.bone(at, bone));
    texels.insert(texels.end(), {rows[0], rows[1], rows[2]});
  }
}

void write_level(const Job& job, const ExportedLevel& level, StagedFolder& folder) {
  const FigureData& figure = *job.figure;
  const uint32_t pairs = job.has_bones() ? (figure.layouts[level.index].influences + 1) / 2 : 0;
  const uint64_t first_frame = job.has_bones() ? uint64_t{level.vertices} * (1 + pairs) : 0;
  const uint64_t frame_texels = job.has_bones() ? uint64_t{texels_per_matrix} * figure.rig.bones
                                                : level.vertices + texels_per_matrix * figure.sockets.size();
  Json clips;
  uint64_t frames = 0;
  for (const ExportedClip& clip : job.clips) {
    const uint64_t last = frames + intervals_of(job, clip);
    clips.push_back({{"name", clip.name}, {"duration", clip.duration}, {"first", frames}, {"last", last}});
    frames = last + 1;
  }

  const uint64_t count = first_frame + frames * frame_texels;
  const uint64_t limit = job.options.max_texture_px;
  if (count > limit * limit) {
    fail(ErrorCode::over_limit,
         "its frames need {0} texels, more than a texture of {1} x {1} has. Keep fewer with --clips, lower --fps or "
         "--max-vertices, or raise --max-texture.",
         count, limit);
  }
  check_bytes(count * sizeof(vec4), limits::figure_bytes);
  const auto width = static_cast<uint64_t>(std::ceil(std::sqrt(static_cast<double>(count))));
  const uint64_t height = (count + width - 1) / width;

  std::vector<vec4> texels;
  texels.reserve(width * height + 1);
  if (job.has_bones()) add_skin(job, level, pairs, texels);
  for (const ExportedClip& clip : job.clips) {
    const uint32_t intervals = intervals_of(job, clip);
    for (uint32_t frame = 0; frame <= intervals; ++frame) {
      add_frame(job, level, {clip.index, fraction(frame, intervals)}, texels);
    }
  }
  texels.resize(width * height, vec4(0));

  GlbContents glb{job.at_rest(level.index), {"_VERTEX"}, {}, checksum_of(bytes_of(texels))};
  for (uint32_t vertex = 0; vertex < level.vertices; ++vertex) glb.attribute.values.push_back(fraction(vertex, 1));
  std::array<char, sizeof(vec4)> trailer{};
  std::ranges::copy(glb.bake_id, trailer.begin());
  texels.push_back(std::bit_cast<vec4>(trailer));

  Json table = describe(job, level, "throng-three", glb.bake_id);
  table.update({{"data", level.stem + ".bin"},
                {"layout",
                 {{"width", width},
                  {"height", height},
                  {"influencePairs", pairs},
                  {"firstFrame", first_frame},
                  {"frameTexels", frame_texels}}},
                {"interpolates", figure.interpolates},
                {"clips", std::move(clips)},
                {"sockets", figure.sockets}});
  folder.add(level.stem + ".bin", bytes_of(texels));
  folder.add(level.stem + ".glb", encode_glb(job, level, glb));
  folder.add(level.stem + ".json", as_text(table));
}

}  // namespace

std::vector<std::string> write_three(const Job& job, StagedFolder& folder) {
  for (const ExportedLevel& level : job.levels) write_level(job, level, folder);
  add_page(job, "three",
           R"({"three": "../node_modules/three/build/three.module.js", )"
           R"("three/addons/": "../node_modules/three/examples/jsm/"})",
           {"three-scene.js", "throng-three.js", "throng-three.d.ts"}, folder);
  return {};
}

}  // namespace throng::exports
