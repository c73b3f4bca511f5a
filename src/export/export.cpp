#include "throng/export.hpp"

#include <algorithm>
#include <map>

#include "base/failure.hpp"
#include "export/glb.hpp"
#include "export/job.hpp"
#include "figure/rig_pose.hpp"
#include "throng/limits.hpp"

namespace throng {
namespace exports {
namespace {

constexpr uint32_t smallest_texture = 16;
constexpr float max_fps = 1000;
constexpr size_t longest_stem = 100;

kernel::PosedVertex normalised(kernel::PosedVertex vertex) {
  return {vertex.position, normalize_or(vertex.normal, {0, 1, 0})};
}

std::string web_file(std::string_view name) {
  const std::map<std::string_view, std::string_view> files{
#include "export_web_files.inc"
  };
  return std::string(files.at(name));
}

void check_request(const FigureData& figure, const ExportOptions& options) {
  if (options.max_texture_px < smallest_texture || options.max_texture_px > limits::image_side) {
    fail(ErrorCode::invalid_argument, "the limit on textures must be from {} to {} pixels, not {}", smallest_texture,
         limits::image_side, options.max_texture_px);
  }
  if (options.fps && !(*options.fps >= 1 && *options.fps <= max_fps)) {
    fail(ErrorCode::invalid_argument, "the frame rate must be from 1 to {}, not {}", max_fps, *options.fps);
  }
  if ((figure.features & kernel::feature_faces_camera) != 0) {
    fail(ErrorCode::unsupported,
         "it turns to face the camera, which no export can hold. Use the engine's own sprites.");
  }
}

std::vector<ExportedClip> clips_of(const FigureData& figure) {
  if (figure.clips.empty()) return {{figure.rest_clip(), "rest"}};
  std::vector<ExportedClip> clips;
  for (const ClipInfo& clip : figure.clips) {
    const auto index = static_cast<uint32_t>(clips.size());
    clips.push_back({index, clip.name, clip.duration,
                     load_motion(figure.view(), figure.rig.bone_motions, index).intervals, clip.seam});
  }
  return clips;
}

std::vector<ExportedLevel> levels_of(const FigureData& figure, const ExportOptions& options, const std::string& stem) {
  std::vector<ExportedLevel> levels;
  uint32_t fewest = UINT32_MAX;
  for (uint32_t i = 0; i < figure.mesh_level_count() && levels.size() <= options.coarser_levels; ++i) {
    const uint32_t vertices = figure.levels[i].vertices;
    fewest = std::min(fewest, vertices);
    if (vertices > options.max_vertices.value_or(vertices)) continue;
    levels.push_back({i, vertices, levels.empty() ? stem : fmt::format("{}_lod{}", stem, levels.size())});
  }
  if (levels.empty()) {
    fail(ErrorCode::over_limit,
         "its simplest level has {} vertices, and the limit is {}. Raise --max-vertices, or leave meshes out with "
         "--drop.",
         fewest, options.max_vertices.value_or(0));
  }
  return levels;
}

}  // namespace

std::string name_of(const FigureData& figure) {
  constexpr std::string_view builtin = "builtin:";
  if (figure.name.starts_with(builtin)) return figure.name.substr(builtin.size());
  const std::u8string stem = std::filesystem::path(figure.name).stem().u8string();
  return stem.empty() ? "figure" : std::string(stem.begin(), stem.end());
}

std::string stem_for(const std::string& name) {
  std::string stem = name.empty() ? "scene" : as_valid_utf8(name.substr(0, longest_stem));
  for (char& letter : stem) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x80 && std::isalnum(code) == 0 && letter != '-') letter = '_';
  }
  return stem;
}

Job Job::of(const FigureData& figure, const ExportOptions& options) {
  check_request(figure, options);
  return {&figure, options, name_of(figure), clips_of(figure), levels_of(figure, options, stem_for(name_of(figure)))};
}

kernel::PosedVertex Job::posed(uint32_t level, ClipPhase at, uint32_t vertex) const {
  const LevelLayout& layout = figure->layouts[level];
  if (has_bones() || figure->levels[level].encoding == Encoding::bones) return skinned(level, at, vertex);
  return normalised(pose_baked_vertex(figure->view(), layout.motions, at.clip, at.phase, figure->interpolates, vertex));
}

kernel::PosedVertex Job::skinned(uint32_t level, ClipPhase at, uint32_t vertex) const {
  const LevelLayout& layout = figure->layouts[level];
  const kernel::Texels texels = figure->view();
  const bool blend = figure->interpolates;
  const kernel::FrameAddress frame = bone_frame(texels, figure->rig.bone_motions, at.clip, at.phase, blend);
  return normalised(pose_skinned_vertex(texels, texels, frame, blend, layout.skin, layout.influences, vertex));
}

kernel::PosedVertex Job::bound(uint32_t level, uint32_t vertex) const {
  const LevelLayout& layout = figure->layouts[level];
  const uvec4 texel = figure->texels[layout.skin + vertex * kernel::skin_texels(layout.influences)];
  return normalised({kernel::as_floats(texel), kernel::from_octahedral(glm::unpackSnorm2x16(texel.w))});
}

std::vector<kernel::PosedVertex> Job::at_rest(uint32_t level) const {
  std::vector<kernel::PosedVertex> vertices(figure->levels[level].vertices);
  for (uint32_t i = 0; i < vertices.size(); ++i) vertices[i] = posed(level, {figure->rest_clip(), 0}, i);
  return vertices;
}

std::vector<Influence> Job::influences(uint32_t level, uint32_t vertex) const {
  const LevelLayout& layout = figure->layouts[level];
  if (layout.influences == 0) return {{0, whole_weight}};
  const uint32_t first = 4 * (layout.skin + vertex * kernel::skin_texels(layout.influences) + 1);
  std::vector<Influence> found;
  for (uint32_t i = 0; i < layout.influences; ++i) {
    const Influence next{figure->index(first + i) & 0xFFFF, figure->index(first + i) >> 16};
    if (const auto same = std::ranges::find(found, next.bone, &Influence::bone); same != found.end()) {
      same->weight += next.weight;
    } else if (next.weight > 0 || found.empty()) {
      found.push_back(next);
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Influence::weight);
  return found;
}

mat4 Job::bone(ClipPhase at, uint32_t index) const {
  return baked_bone(*figure, {{{at.clip, at.phase}}, figure->interpolates}, index);
}

Bounds Job::reach() const {
  Bounds all{to_glm(figure->rest_bounds.min), to_glm(figure->rest_bounds.max)};
  if (const Box& box = figure->masks.reach; !figure->masks.names.empty()) all.add({to_glm(box.min), to_glm(box.max)});
  for (const ClipInfo& clip : figure->clips) all.add({to_glm(clip.bounds.min), to_glm(clip.bounds.max)});
  return all;
}

float Job::diagonal() const {
  return glm::distance(to_glm(figure->rest_bounds.min), to_glm(figure->rest_bounds.max));
}

uint32_t intervals_at(const ExportedClip& clip, float fps) {
  // Durations are floats, so a clip of exactly n frames may seem a hair longer.
  return static_cast<uint32_t>(std::clamp(std::ceil(clip.duration * fps - 0.01F), 1.0F, 1e9F));
}

void check_bytes(uint64_t bytes, uint64_t limit) {
  if (bytes <= limit) return;
  fail(ErrorCode::over_limit,
       "its frames would take {} MiB, and the limit is {}. Keep fewer with --clips or a lower --fps.", bytes >> 20,
       limit >> 20);
}

void add_page(const Job& job, std::string_view engine, std::string_view import_map,
              std::initializer_list<std::string_view> modules, StagedFolder& folder) {
  std::string page = web_file("index.html");
  const auto fill = [&](std::string_view blank, std::string_view text) {
    page.replace(page.find(blank), blank.size(), text);
  };
  fill("{{imports}}", import_map);
  fill("{{engine}}", engine);
  fill("{{stem}}", job.levels.front().stem);
  folder.add("index.html", page);
  folder.add("page.js", web_file("page.js"));
  for (const std::string_view module : modules) folder.add(std::string(module), web_file(module));
}

}  // namespace exports

Result<Exported> export_figure(const Figure& figure, const std::filesystem::path& parent,
                               const ExportOptions& options) {
  using namespace exports;
  return guarded(figure.name(), [&] {
    const FigureData& data = FigureData::of(figure);
    const Job job = Job::of(data, options);
    const std::string& stem = job.levels.front().stem;

    const auto write = [&](const char* suffix, auto* writer) {
      Exported exported{parent / from_utf8(stem + suffix)};
      StagedFolder folder(exported.folder, data.file, data.name);
      exported.warnings = writer(job, folder);
      for (const ExportedLevel& level : job.levels) exported.levels.push_back(data.levels[level.index]);
      for (const std::string& name : folder.commit())
        exported.warnings.push_back(
            fmt::format("{} has been edited since the last export, and is kept as it is", name));
      return exported;
    };
    switch (options.format) {
      case ExportFormat::babylon:
        return write("_babylon", write_babylon);
      case ExportFormat::three:
        return write("_three", write_three);
      case ExportFormat::openvat:
        return write("_vat", write_openvat);
    }
    fail(ErrorCode::invalid_argument, "there is no format number {}", static_cast<int>(options.format));
  });
}

}  // namespace throng
