// For Babylon.js's BakedVertexAnimationManager: a skinned GLB, and a texture with a row of matrices for each frame.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/failure.hpp"
#include "export/glb.hpp"

namespace throng::exports {
namespace {

/// The manager does not interpolate, so it wants a row for each frame that a screen shows.
constexpr float preferred_fps = 60;
constexpr float lowest_default_fps = 24;
constexpr size_t max_influences = 8;
constexpr uint32_t negligible_weight = whole_weight / 100;
/// In Base64 it must fit one JavaScript string.
constexpr uint64_t max_bone_bytes = 1ULL << 28;

/// A figure does not record why it has no bones, so this looks for motion that its bones do not explain.
void refuse_morphs(const Job& job) {
  if (job.has_bones()) return;
  for (const ExportedClip& clip : job.clips) {
    const float rounding = 1e-3F * load_clip_bounds(job.figure->view(), clip.index).reach;
    for (uint32_t frame = 0; frame <= clip.intervals; ++frame) {
      const ClipPhase at{clip.index, fraction(frame, clip.intervals)};
      for (uint32_t i = 0; i < job.figure->levels[0].vertices; ++i) {
        if (glm::distance(job.posed(0, at, i).position, job.skinned(0, at, i).position) <= rounding) continue;
        fail(ErrorCode::unsupported,
             "clip \"{}\" moves morphs, which Babylon.js's baked animation cannot hold. Leave them out with --clips or "
             "--drop, or export for three or openvat.",
             clip.name);
      }
    }
  }
}

uint64_t rows_at(const Job& job, float fps) {
  uint64_t rows = 0;
  for (const ExportedClip& clip : job.clips) rows += intervals_at(clip, fps) + 1;
  return rows;
}

float choose_fps(const Job& job) {
  const uint32_t limit = job.options.max_texture_px;
  float fps = job.options.fps.value_or(preferred_fps);
  while (!job.options.fps && fps > lowest_default_fps && rows_at(job, fps) > limit) --fps;
  if (rows_at(job, fps) > limit) {
    fail(ErrorCode::over_limit,
         "at {} frames a second its clips need a texture of {} rows, and the limit is {}. Keep fewer with --clips, "
         "lower --fps, or raise --max-texture.",
         fps, rows_at(job, fps), limit);
  }
  return fps;
}

/// A figure keeps each skin's vertices in a unit box, but Babylon.js turns normals as it turns positions, which uneven
/// scale would spoil. So bones that share vertices get a common space, in which one of them is at rest.
std::vector<mat4> mesh_spaces(const Job& job) {
  std::vector<uint32_t> leaders(job.figure->rig.bones);
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](uint32_t bone) {
    while (leaders[bone] != bone) bone = leaders[bone] = leaders[leaders[bone]];
    return bone;
  };
  for (const ExportedLevel& level : job.levels) {
    for (uint32_t vertex = 0; vertex < level.vertices; ++vertex) {
      const std::vector<Influence> influences = job.influences(level.index, vertex);
      for (const Influence& influence : influences) leaders[leader(influence.bone)] = leader(influences[0].bone);
    }
  }
  std::vector<mat4> spaces;
  for (uint32_t bone = 0; bone < leaders.size(); ++bone) {
    const mat4 rest = job.bone({job.figure->rest_clip(), 0}, leader(bone));
    // A part may be scaled to nothing at rest, and then floats could not bring it back.
    const bool invertible = std::abs(glm::determinant(mat3(rest) / (1e-3F * job.diagonal()))) > 1;
    spaces.push_back(invertible && bone < job.figure->first_socket_bone() ? rest : mat4(1));
  }
  return spaces;
}

std::vector<Influence> heaviest_influences(const Job& job, uint32_t level, uint32_t vertex) {
  std::vector<Influence> kept = job.influences(level, vertex);
  const size_t all = kept.size();
  kept.resize(std::min(all, max_influences));
  uint32_t sum = 0;
  for (const Influence& influence : kept) sum += influence.weight;
  if (sum + negligible_weight < whole_weight) {
    fail(ErrorCode::unsupported,
         "a vertex follows {} joints, and Babylon.js takes {}. Limit its weights, or export for three or openvat.", all,
         max_influences);
  }
  kept.front().weight += whole_weight - sum;
  return kept;
}

void add_skinned_vertices(const Job& job, const ExportedLevel& level, std::span<const mat4> spaces, GlbContents& glb) {
  const size_t sets = job.figure->layouts[level.index].influences > 4 ? 2 : 1;
  glb.skin.bones.assign(sets, std::vector<std::array<uint16_t, 4>>(level.vertices));
  glb.skin.weights = glb.skin.bones;
  for (uint32_t vertex = 0; vertex < level.vertices; ++vertex) {
    const std::vector<Influence> influences = heaviest_influences(job, level.index, vertex);
    for (size_t i = 0; i < influences.size(); ++i) {
      glb.skin.bones[i / 4][vertex][i % 4] = static_cast<uint16_t>(influences[i].bone);
      glb.skin.weights[i / 4][vertex][i % 4] = static_cast<uint16_t>(influences[i].weight);
    }
    const mat4& space = spaces[influences[0].bone];
    const kernel::PosedVertex bound = job.bound(level.index, vertex);
    const vec3 normal = transform_normal(kernel::Bone{space[0], space[1], space[2], {}}, bound.normal);
    glb.vertices.push_back({space * vec4(bound.position, 1), normalize_or(normal, bound.normal)});
  }
}

std::string base64(std::span<const uint8_t> bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve(bytes.size() / 3 * 4 + 4);
  for (size_t first = 0; first < bytes.size(); first += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - first);
    uint32_t group = 0;
    for (size_t i = 0; i < count; ++i) group |= uint32_t{bytes[first + i]} << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i) text += i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

}  // namespace

std::vector<std::string> write_babylon(const Job& job, StagedFolder& folder) {
  const FigureData& figure = *job.figure;
  const uint32_t bones = figure.rig.bones;
  const uint32_t width = 4 * (bones + 1);
  if (width > job.options.max_texture_px) {
    fail(ErrorCode::over_limit,
         "its {} bones need a texture {} pixels wide, and the limit is {}. Raise --max-texture, or export for three.",
         bones, width, job.options.max_texture_px);
  }
  refuse_morphs(job);
  const float fps = choose_fps(job);
  check_bytes(rows_at(job, fps) * width * sizeof(vec4), max_bone_bytes);

  const std::vector<mat4> spaces = mesh_spaces(job);
  std::vector<mat4> inverses(bones);
  std::ranges::transform(spaces, inverses.begin(), [](const mat4& space) { return glm::inverse(glm::dmat4(space)); });
  const auto add_row = [&](ClipPhase at, std::vector<mat4>& out) {
    for (uint32_t bone = 0; bone < bones; ++bone) out.emplace_back(glm::mat4x3(job.bone(at, bone) * inverses[bone]));
  };

  std::vector<mat4> matrices;
  Json clips;
  for (const ExportedClip& clip : job.clips) {
    const uint32_t intervals = intervals_at(clip, fps);
    const size_t first = matrices.size() / (bones + 1);
    // The manager takes as long over a loop as over all the clip's rows, though it skips the first.
    const float rate = clip.duration > 0 ? static_cast<float>(intervals + 1) / clip.duration : 0;
    clips.emplace_back(describe(job, clip)).update({{"first", first}, {"last", first + intervals}, {"fps", rate}});
    for (uint32_t frame = 0; frame <= intervals; ++frame) {
      add_row({clip.index, fraction(frame, intervals)}, matrices);
      matrices.emplace_back(1);  // A skeleton ends with the identity.
    }
  }

  GlbContents shared{.bake_id = checksum_of(bytes_of(matrices))};
  add_row({figure.rest_clip(), 0}, shared.skin.rest);
  for (uint32_t bone = 0; bone < figure.first_socket_bone(); ++bone) {
    shared.skin.joints.push_back(figure.rig.joints[figure.texels[figure.rig.binds + 4 * bone].w]);
  }
  Json sockets = Json::array();
  for (const std::string& socket : figure.sockets) {
    sockets.push_back({{"name", socket}, {"bone", shared.skin.joints.size()}});
    shared.skin.joints.push_back(socket);
  }

  const std::string data = job.levels.front().stem + ".bones.json";
  folder.add(data, as_text({{"bake", shared.bake_id},
                            {"width", width},
                            {"height", rows_at(job, fps)},
                            {"vertexData", base64(bytes_of(matrices))}}));
  for (const ExportedLevel& level : job.levels) {
    GlbContents glb = shared;
    add_skinned_vertices(job, level, spaces, glb);
    write_glb(job, level, {&glb, 1}, folder);
    Json table = describe(job, level, "throng-babylon", shared.bake_id);
    table.update({{"data", data}, {"clips", clips}, {"sockets", sockets}});
    folder.add(level.stem + ".json", as_text(table));
  }
  add_page(job, "babylon", R"({"@babylonjs/": "../node_modules/@babylonjs/"})",
           {"babylon-scene.js", "throng-babylon.js"}, folder);

  if (job.options.fps || fps == preferred_fps) return {};
  return {fmt::format("its clips have {} frames a second, not {}, to fit a texture of {} rows", fps, preferred_fps,
                      job.options.max_texture_px)};
}

}  // namespace throng::exports
