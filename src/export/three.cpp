// For web/throng-three.js: a plain GLB whose vertices are numbered on through its levels, and a run of RGBA32F texels.
//
// With bones, the run opens with each vertex: one texel as below, and then a bone and a weight in each half texel.
// A frame opens with the flakes. Then come three rows of a matrix for each bone, sockets last, or without bones a texel
// for each vertex, and then the sockets. A vertex's texel is its position, and its normal as two 12-bit octahedral
// coordinates.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/failure.hpp"
#include "export/flakes.hpp"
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

/// Where things lie in the texels, for a run of the figure's levels.
struct Layout {
  Layout(const Job& job, uint32_t first_level, uint32_t end_level) : first(first_level), end(end_level) {
    const FigureData& figure = *job.figure;
    uint64_t vertices = 0;
    for (uint32_t level = first; level < end; ++level) {
      vertices += figure.levels[level].vertices;
      if (job.has_bones()) pairs = std::max({pairs, 1U, (figure.layouts[level].influences + 1) / 2});
    }
    first_frame = job.has_bones() ? vertices * (1 + pairs) : 0;
    frame_texels = job.has_bones() ? uint64_t{texels_per_matrix} * figure.rig.bones
                                   : vertices + texels_per_matrix * figure.sockets.size();
    frame_texels += Flakes(job).frame_texels();
    texels = first_frame;
    for (const ExportedClip& clip : job.clips) texels += (intervals_of(job, clip) + uint64_t{1}) * frame_texels;
  }

  uint32_t first, end;
  uint32_t pairs = 0;
  uint64_t first_frame, frame_texels, texels;
};

/// The level, and as many of those after it as there is room for.
Layout lay_out(const Job& job, uint32_t level) {
  const uint64_t side = job.options.max_texture_px;
  Layout layout(job, level, job.figure->mesh_level_count());
  while (layout.end > level + 1 && layout.texels > std::min(side * side, limits::figure_bytes / sizeof(vec4)))
    layout = {job, level, layout.end - 1};
  if (layout.texels > side * side) {
    fail(ErrorCode::over_limit,
         "its frames need {0} texels, more than a texture of {1} x {1} has. Keep fewer with --clips, lower --fps or "
         "--max-vertices, or raise --max-texture.",
         layout.texels, side);
  }
  check_bytes(layout.texels * sizeof(vec4), limits::figure_bytes);
  return layout;
}

void add_skin(const Job& job, uint32_t level, uint32_t pairs, std::vector<vec4>& texels) {
  for (uint32_t vertex = 0; vertex < job.figure->levels[level].vertices; ++vertex) {
    texels.push_back(vertex_texel(job.bound(level, vertex)));
    std::vector<Influence> influences = job.influences(level, vertex);
    influences.resize(size_t{2} * pairs);
    for (size_t i = 0; i < influences.size(); i += 2) {
      texels.emplace_back(influences[i].bone, fraction(influences[i].weight, whole_weight), influences[i + 1].bone,
                          fraction(influences[i + 1].weight, whole_weight));
    }
  }
}

void add_frame(const Job& job, const Layout& layout, ClipPhase at, std::vector<vec4>& texels) {
  Flakes(job).add_frame(at, texels);
  for (uint32_t level = layout.first; !job.has_bones() && level < layout.end; ++level) {
    for (uint32_t vertex = 0; vertex < job.figure->levels[level].vertices; ++vertex)
      texels.push_back(vertex_texel(job.posed(level, at, vertex)));
  }
  for (uint32_t bone = job.has_bones() ? 0 : job.figure->first_socket_bone(); bone < job.figure->rig.bones; ++bone) {
    const mat4 rows = glm::transpose(job.bone(at, bone));
    texels.insert(texels.end(), {rows[0], rows[1], rows[2]});
  }
}

void write_level(const Job& job, const ExportedLevel& level, StagedFolder& folder) {
  const FigureData& figure = *job.figure;
  const Layout layout = lay_out(job, level.index);
  const auto width = static_cast<uint64_t>(std::ceil(std::sqrt(static_cast<double>(layout.texels))));
  const uint64_t height = (layout.texels + width - 1) / width;

  std::vector<vec4> texels;
  texels.reserve(width * height + 1);
  for (uint32_t i = layout.first; job.has_bones() && i < layout.end; ++i) add_skin(job, i, layout.pairs, texels);
  Json clips;
  uint64_t first = 0;
  for (const ExportedClip& clip : job.clips) {
    const uint32_t intervals = intervals_of(job, clip);
    for (uint32_t frame = 0; frame <= intervals; ++frame)
      add_frame(job, layout, {clip.index, fraction(frame, intervals)}, texels);
    clips.emplace_back(describe(job, clip)).update({{"first", first}, {"last", first + intervals}});
    first += intervals + 1;
  }
  texels.resize(width * height, vec4(0));

  const std::string bake_id = checksum_of(bytes_of(texels));
  std::array<char, sizeof(vec4)> trailer{};
  std::ranges::copy(bake_id, trailer.begin());
  texels.push_back(std::bit_cast<vec4>(trailer));
  std::vector<GlbContents> meshes;
  for (uint32_t i = layout.first, number = 0; i < layout.end; ++i) {
    GlbContents& mesh = meshes.emplace_back(GlbContents{job.at_rest(i), {"_VERTEX"}, {}, bake_id});
    while (mesh.attribute.values.size() < mesh.vertices.size()) mesh.attribute.values.push_back(fraction(number++, 1));
  }

  Json roles = Json::array();
  for (size_t i = 0; i < figure.roles.size(); ++i)
    roles.push_back({{"name", figure.roles[i]}, {"luminance", figure.role_luminances[i]}});
  const vec4 reach(job.reach().centre(), glm::length(job.reach().size()) / 2);
  Json table = describe(job, level, "throng-three", bake_id);
  table.update({{"data", level.stem + ".bin"},
                {"layout",
                 {{"width", width},
                  {"height", height},
                  {"influencePairs", layout.pairs},
                  {"firstFrame", layout.first_frame},
                  {"frameTexels", layout.frame_texels},
                  {"flakeTexels", Flakes(job).frame_texels()}}},
                {"interpolates", figure.interpolates},
                {"reach", {reach.x, reach.y, reach.z, reach.w}},
                {"clips", std::move(clips)},
                {"sockets", figure.sockets},
                {"roles", std::move(roles)},
                {"variants", figure.variants},
                {"flakes", Flakes(job).table()}});
  folder.add(level.stem + ".bin", bytes_of(texels));
  write_glb(job, level, meshes, folder);
  folder.add(level.stem + ".json", as_text(table, -1));
}

}  // namespace

std::vector<std::string> write_three(const Job& job, StagedFolder& folder) {
  for (const ExportedLevel& level : job.levels) write_level(job, level, folder);
  add_page(job, "three",
           R"({"three": "../node_modules/three/build/three.module.js", )"
           R"("three/addons/": "../node_modules/three/examples/jsm/"})",
           {"three-scene.js", "throng-three.js", "throng-three.d.ts", "throng-three-batch.js", "throng-three-figure.js",
            "throng-three-shaders.js"},
           folder);
  return {};
}

}  // namespace throng::exports
