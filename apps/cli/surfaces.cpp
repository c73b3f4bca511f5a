#include "cli/surfaces.hpp"

#include <algorithm>
#include <map>

#include "cli/console.hpp"
#include "cli/json.hpp"
#include "throng/detail/setting.hpp"
#include "throng/formats.hpp"

namespace throng::cli {
namespace {

/// The pixels of one id.
struct Patch {
  uint32_t pixels = 0;
  uint32_t left = UINT32_MAX, top = UINT32_MAX, right = 0, bottom = 0;
};

Json legend_of(const Raster<uint32_t>& ids, const shows::Show& show, const Whereabouts& whereabouts) {
  std::map<uint32_t, Patch> patches;
  for (uint32_t y = 0; y < ids.height; ++y) {
    for (uint32_t x = 0; x < ids.width; ++x) {
      if (ids.at(x, y) == 0) continue;
      Patch& patch = patches[ids.at(x, y)];
      patch = {patch.pixels + 1, std::min(patch.left, x), std::min(patch.top, y), std::max(patch.right, x), y};
    }
  }
  const auto describe = [&](const auto& entry) {
    const auto& [id, patch] = entry;
    const Member member = show.stage.member_with_id(id).value();
    const auto [label, index] = show.identify(member);
    MemberState state = show.stage.member_state(member).value();
    if (const auto read = whereabouts.find(member.crowd.index);
        read != whereabouts.end() && member.index < read->second->value().size()) {
      state.transform = read->second->value()[member.index].transform;
      state.located = true;
    }
    const DVec3 at = state.world_position();
    const std::array box{patch.left, patch.top, patch.right - patch.left + 1, patch.bottom - patch.top + 1};
    return Json::object(
        {{"id", id},
         {"kind", label.kind_name()},
         {"crowd", label.number},
         {"name", label.name.empty() ? std::nullopt : std::optional(label.name)},
         {"member", index},
         {"position", state.located ? std::optional(Json::array(std::array{at.x, at.y, at.z})) : std::nullopt},
         {"pixels", patch.pixels},
         {"box", Json::array(box)}});
  };
  return Json::object({{"width", ids.width}, {"height", ids.height}, {"members", Json::array(patches, describe)}});
}

void announce(const Result<void>& written, const std::string& path, std::string_view contents) {
  written.value();
  fmt::print("Wrote {}: {}\n", path, contents);
}

}  // namespace

void check_picture_files(const SurfaceFiles& files, const std::string& picture, Files& all) {
  std::map<std::filesystem::path, std::string_view> flags;
  const auto check = [&](std::string_view flag, const std::optional<std::string>& path, std::string_view extension) {
    if (!path) return;
    all.add_output(*path, extension);
    std::error_code status;
    const std::filesystem::path file = std::filesystem::weakly_canonical(std::filesystem::absolute(*path), status);
    const auto [other, is_new] = flags.emplace(status ? std::filesystem::path(*path) : file, flag);
    if (!is_new) refuse("{}: {} and {} both name this file", *path, other->second, flag);
  };
  check("--output", picture, ".png");
  check("--id", files.id, ".exr");
  check("--legend", files.legend, ".json");
  check("--depth", files.depth, ".exr");
  check("--normal", files.normal, ".exr");
  check("--motion", files.motion, ".exr");
}

std::vector<Output> outputs_for(const SurfaceFiles& files) {
  std::vector<Output> outputs;
  if (files.id || files.legend) outputs.push_back(Output::id);
  if (files.depth) outputs.push_back(Output::depth);
  if (files.normal) outputs.push_back(Output::normal);
  if (files.motion) outputs.push_back(Output::motion);
  return outputs;
}

Whereabouts ask_whereabouts(const shows::Show& show) {
  Whereabouts whereabouts;
  for (const auto& [crowd, count] : show.unlocated_crowds())
    whereabouts[crowd.index] = show.stage.read_members(crowd, 0, count).value();
  return whereabouts;
}

void write_surfaces(const shows::Show& show, const Whereabouts& whereabouts, const SurfaceFiles& files) {
  Renderer& renderer = show.renderer;
  if (const auto& path = files.id) announce(write_exr(renderer.ids().value(), {"id"}, *path), *path, "ids");
  if (const auto& path = files.legend) {
    const Json legend = legend_of(renderer.ids().value(), show, whereabouts);
    announce(detail::write_text_file(legend.text() + "\n", *path), *path, "the legend of ids");
  }
  if (const auto& path = files.depth) {
    announce(write_exr(renderer.depths().value(), {"Z"}, *path), *path, "depths, in metres");
  }
  if (const auto& path = files.normal) {
    announce(write_exr(renderer.normals().value(), {"R", "G", "B"}, *path), *path, "normals");
  }
  if (const auto& path = files.motion) {
    announce(write_exr(renderer.motion().value(), {"R", "G"}, *path), *path, "motion, in pixels");
  }
}

}  // namespace throng::cli
