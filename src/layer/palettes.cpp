#include <map>
#include <set>

#include "base/failure.hpp"
#include "throng/layer.hpp"

namespace throng {
namespace {

std::vector<RoleColour> tinted(std::span<const RoleColour> roles, const Palettes::Tint& tint) {
  std::vector<RoleColour> colours(roles.begin(), roles.end());
  std::set<std::string_view> names;
  for (RoleColour& entry : colours) {
    if (entry.role.empty()) fail(ErrorCode::invalid_argument, "colour {} names no role", names.size());
    if (!names.insert(entry.role).second) fail(ErrorCode::invalid_argument, "role \"{}\" is listed twice", entry.role);
    if (tint) entry.colour = tint(entry);
  }
  return colours;
}

template <typename Body>
auto about_palette(std::string_view key, const Body& body) {
  return guarded(fmt::format("palette \"{}\"", key), body);
}

}  // namespace

struct Palettes::State {
  struct Palette {
    PaletteId id;
    size_t colours = 0;
  };

  explicit State(Stage& on) : stage(on) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    for (const auto& [key, palette] : by_key) static_cast<void>(stage.remove_palette(palette.id));
  }

  auto find(std::string_view key) {
    const auto found = by_key.find(key);
    if (found == by_key.end()) fail(ErrorCode::not_found, "there is none with this key");
    return found;
  }

  Stage& stage;
  std::map<std::string, Palette, std::less<>> by_key;
  std::set<std::pair<uint32_t, uint32_t>> ids;
  size_t colours = 0;
};

Palettes::Palettes(Stage& stage) : state_(std::make_shared<State>(stage)) {}

Result<PaletteId> Palettes::of(std::string_view key, std::span<const RoleColour> roles, const Tint& tint) {
  if (const auto found = state_->by_key.find(key); found != state_->by_key.end()) return found->second.id;
  return about_palette(key, [&] {
    const PaletteId id = state_->stage.add_palette(tinted(roles, tint)).value();
    state_->by_key.emplace(key, State::Palette{id, roles.size()});
    state_->ids.emplace(id.index, id.generation);
    state_->colours += roles.size();
    return id;
  });
}

Result<void> Palettes::restyle(std::string_view key, std::span<const RoleColour> roles, const Tint& tint) {
  return about_palette(key, [&] {
    const std::vector<RoleColour> colours = tinted(roles, tint);
    State::Palette& palette = state_->find(key)->second;
    state_->stage.restyle_palette(palette.id, colours).value();
    state_->colours += roles.size() - std::exchange(palette.colours, roles.size());
  });
}

Result<void> Palettes::release(std::string_view key) {
  return about_palette(key, [&] {
    const State::Palette palette = state_->by_key.extract(state_->find(key)).mapped();
    state_->ids.erase({palette.id.index, palette.id.generation});
    state_->colours -= palette.colours;
    state_->stage.remove_palette(palette.id).value();
  });
}

bool Palettes::has(PaletteId palette) const {
  return state_->ids.contains({palette.index, palette.generation});
}

size_t Palettes::count() const {
  return state_->by_key.size();
}

size_t Palettes::colours() const {
  return state_->colours;
}

}  // namespace throng
