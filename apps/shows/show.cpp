#include "shows/show.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "throng/builtin.hpp"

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
  for (const auto& [index, crowd] : crowds_) static_cast<void>(stage.remove_crowd(crowd.id));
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

std::string_view Label::kind_name() const {
  return std::array{"crowd", "equipment", "set", "obstacle", "layer"}.at(static_cast<size_t>(kind));
}

CrowdId Show::add_crowd(const Figure& figure, uint32_t count, const CrowdOptions& options, std::optional<Label> label) {
  const CrowdId crowd = stage.add_crowd(figure, count, options).value();
  crowds_[crowd.index] = {crowd, count, label ? std::move(*label) : Label{.number = unlabelled_++}};
  figures_added_ += count;
  return crowd;
}

Identity Show::identify(const Member& member) const {
  const auto found = crowds_.find(member.crowd.index);
  if (found == crowds_.end() || found->second.id != member.crowd) return {{Label::Kind::layer}};
  const Label& label = found->second.label;
  if (label.kind == Label::Kind::crowd) return {label, member.index};
  const std::optional<Member> bearer = stage.member_state(member).value().parent;
  return {label, bearer ? std::optional(bearer->index) : std::nullopt};
}

std::vector<std::pair<CrowdId, uint32_t>> Show::unlocated_crowds() const {
  std::vector<std::pair<CrowdId, uint32_t>> unlocated;
  for (const auto& [index, crowd] : crowds_) {
    if (!stage.figure(crowd.id)) continue;
    for (uint32_t i = 0; i < crowd.count; ++i) {
      const Result<Member> member = stage.member(crowd.id, i);
      if (!member) continue;
      if (!stage.member_state(member.value()).value().located) unlocated.emplace_back(crowd.id, crowd.count);
      break;
    }
  }
  return unlocated;
}

PaletteId Show::add_palette(const std::vector<RoleColour>& colours) {
  return palettes_.emplace_back(stage.add_palette(colours).value());
}

Figure Loading::figure(const std::string& name, BakeOptions options) const {
  if (!is_baked(name)) return bake(read_source(name, reading), std::move(options));
  reading.note(name);
  return Figure::load(name).value();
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

Source read_source(const std::string& name, const ReadOptions& reading) {
  constexpr std::string_view builtin = "builtin:";
  if (name.starts_with(builtin)) return builtin_source(name.substr(builtin.size())).value();
  if (is_baked(name))
    throw Exception(
        {ErrorCode::invalid_argument, name + ": this is a baked figure. Give the model that it came from."});
  return read_model(name, reading).value();
}

}  // namespace throng::shows
