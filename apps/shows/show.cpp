#include "shows/show.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "throng/builtin.hpp"
#include "throng/formats.hpp"

namespace throng::shows {
namespace {

template <typename Named>
const Named& find_named(const std::vector<Named>& items, const std::string& name, std::string_view kind) {
  const auto found = std::ranges::find(items, name, &Named::name);
  if (found != items.end()) return *found;
  std::string names;
  for (const Named& item : items) names += (names.empty() ? "" : ", ") + item.name;
  throw Exception({ErrorCode::not_found, fmt::format("no {0} named \"{1}\". The {0}s here: {2}.", kind, name,
                                                     names.empty() ? "none" : names)});
}

}  // namespace

Show::~Show() {
  // A show may have removed some itself.
  for (const CrowdId crowd : crowds_) static_cast<void>(stage.remove_crowd(crowd));
  for (const PaletteId palette : palettes_) static_cast<void>(stage.remove_palette(palette));
  static_cast<void>(stage.set_draw_budget({}));
}

const Shot& Show::shot(const std::string& name) const {
  return name.empty() ? shots.at(0) : find_named(shots, name, "camera");
}

void Show::set(const std::string& control, int64_t value) const {
  const Control& found = find_named(controls, control, "control");
  if (value < found.low || value > found.high) {
    throw Exception({ErrorCode::invalid_argument,
                     fmt::format("{} must be from {} to {}, not {}", control, found.low, found.high, value)});
  }
  found.set(value);
}

CrowdId Show::add_crowd(const Figure& figure, uint32_t count, const CrowdOptions& options) {
  const CrowdId crowd = crowds_.emplace_back(stage.add_crowd(figure, count, options).value());
  figures_added_ += count;
  return crowd;
}

PaletteId Show::add_palette(const std::vector<RoleColour>& colours) {
  return palettes_.emplace_back(stage.add_palette(colours).value());
}

Figure Loading::figure(const std::string& name, BakeOptions options) const {
  return is_baked(name) ? Figure::load(name).value() : bake(read_source(name), std::move(options));
}

Figure Loading::bake(Source source, BakeOptions options) const {
  for (const std::string& warning : source.warnings) {
    if (warn) warn(fmt::format("{}: {}", source.name, warning));
  }
  options.cache = cache;
  if (progress) {
    options.progress = [this, name = source.name](std::string_view step, float done) {
      return progress(fmt::format("{}: {}", name, step), done);
    };
  }
  return throng::bake(std::move(source), options).value();
}

std::unique_ptr<Show> start(const Staging& staging, Renderer& renderer) {
  renderer.update({}).value();
  return staging(renderer);
}

bool is_baked(const std::string& name) {
  std::string extension = std::filesystem::path(name).extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
  // `bake` also writes to a name with no extension, which no model has.
  return extension == ".throng" || (extension.empty() && Figure::load(name));
}

Source read_source(const std::string& name) {
  constexpr std::string_view builtin = "builtin:";
  if (name.starts_with(builtin)) return builtin_source(name.substr(builtin.size())).value();
  if (is_baked(name))
    throw Exception(
        {ErrorCode::invalid_argument, name + ": this is a baked figure. Give the model that it came from."});
  return read_model(name).value();
}

}  // namespace throng::shows
