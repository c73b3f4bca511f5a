#include "bake/prepare.hpp"

#include <algorithm>

#include "bake/model.hpp"
#include "base/failure.hpp"
#include "base/names.hpp"
#include "source/validate.hpp"

namespace throng {
namespace {

void require_positive(std::optional<float> value, std::string_view name) {
  if (value && !(*value > 0 && std::isfinite(*value))) {
    fail(ErrorCode::invalid_argument, "the {} must be a number above zero, not {}", name, *value);
  }
}

void keep_clips(Source& source, std::span<const std::string> wanted) {
  if (wanted.empty()) return;
  const std::vector<std::string> names = names_of(source.clips);
  std::vector<bool> taken(names.size());
  std::vector<Clip> kept;
  for (const std::string& name : wanted) {
    const uint32_t index = find_by_name_or_index("clip", name, names);
    if (!taken[index]) kept.push_back(std::move(source.clips[index]));
    taken[index] = true;
  }
  source.clips = std::move(kept);
}

void add_root(Source& source) {
  for (Node& node : source.nodes) node.parent = node.parent.value_or(source.nodes.size());
  source.nodes.emplace_back();
}

void fit_height(Source& source, float height) {
  const Model model = flatten(source, Materials(source));
  if (model.meshes.empty()) return;
  const Bounds rest = bounds_of(model.positions(model.pose(model.rest_clip(), 0), model.meshes.front().vertices));
  if (!(rest.size().y > 0)) fail(ErrorCode::invalid_argument, "it is flat, so no scale makes it {} tall", height);
  const float scale = height / rest.size().y;
  Transform& root = source.nodes.back().rest;
  root.scale = {scale, scale, scale};
  root.position.y = -rest.min.y * scale;
  for (Clip& clip : source.clips) clip.stride = to_public(to_glm(clip.stride) * scale);
}

}  // namespace

void prepare(Source& source, const BakeOptions& options) {
  require_positive(options.tolerance, "tolerance");
  require_positive(options.fps, "frame rate");
  require_positive(options.height, "height");
  validate(source);
  keep_clips(source, options.clips);
  add_root(source);
  if (options.height) fit_height(source, *options.height);
}

}  // namespace throng
