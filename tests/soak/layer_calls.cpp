// Random calls on a layer and its libraries. No throw of the dice depends on how far the worker has got.
#include "soak/soak.hpp"

namespace throng::test::soak {

using enum ErrorCode;

Soak::Staged Soak::some_set(uint32_t most, Faults& faults) {
  Staged staged;
  PlacementSet& set = staged.set;
  for (uint32_t left = 1 + dice_.below(2); left > 0; --left) set.models.push_back(dice_.among(models_));
  if (!scenery_->keys.empty() && dice_.one_in(2)) set.palettes.push_back(dice_.among(scenery_->keys).second);
  set.placements.resize(dice_.below(most));
  for (Placement& placement : set.placements) {
    const Vec3 at = dice_.within(14, 2);
    placement = {dice_.below(set.models.size()),
                 {at.x, at.y, at.z},
                 dice_.between(0, 7),
                 dice_.one_in(4),
                 dice_.one_in(8) ? 2 : 1,
                 {},
                 dice_.below(routines.size()),
                 dice_.between(0, 1)};
    if (!set.palettes.empty() && dice_.one_in(2)) placement.palette = 0;
  }
  spoil(set.placements, staged.faults, not_found, [](Placement& placement) { placement.clip = routines.size(); });
  if (dice_.one_in(16)) {
    set.palettes.emplace_back();
    faults.add(stale_handle);
  }
  return staged;
}

Faults Soak::faults_of(const std::optional<Staged>& staged) {
  if (!staged) return {};
  Faults faults = staged->faults;
  for (const PaletteId palette : staged->set.palettes) faults.add(stale_handle, ledger_.find(palette) == nullptr);
  return faults;
}

void Soak::finish_static(const Result<void>& result) {
  if (accepts(result, faults_of(scenery_->next_static)) && scenery_->next_static)
    scenery_->shown_static = std::exchange(scenery_->next_static, std::nullopt)->set;
  scenery_->preparing.reset();
}

void Soak::list_layer_calls() {
  calls_.push_back({"Layer::set_static", 4, [this] {
                      Faults faults;
                      Staged staged = some_set(20, faults);
                      spoil(staged.set.placements, staged.faults, invalid_argument,
                            [](Placement& placement) { placement.scale = 0; });
                      PlacementSet sent = staged.set;
                      if (dice_.one_in(3)) sent.make = [made = std::exchange(sent.placements, {})] { return made; };
                      if (!accepts(scenery_->layer.set_static(sent), faults)) return;
                      scenery_->next_static = staged;
                      scenery_->preparing.reset();
                    }});
  calls_.push_back({"Layer::set_dynamic", 6, [this] {
                      Faults faults;
                      Staged staged = some_set(10, faults);
                      spoil(staged.set.placements, faults, not_found,
                            [](Placement& placement) { placement.model = 9; });
                      if (accepts(scenery_->layer.set_dynamic(staged.set), faults)) scenery_->next_moving = staged;
                    }});

  // Returns false if the moving set should fail, and did.
  const auto show_moving = [this](const auto& result) {
    const std::optional<Staged> moving = std::exchange(scenery_->next_moving, std::nullopt);
    if (const Faults faults = faults_of(moving); !faults.codes.empty()) return accepts(result, faults);
    if (moving) scenery_->shown_moving = moving->set;
    return true;
  };
  calls_.push_back({"Layer::commit", 4, [this, show_moving] {
                      const Result<void> result = scenery_->layer.commit();
                      if (!show_moving(result)) return;
                      if (scenery_->preparing) {
                        accepts(result, {});
                      } else {
                        finish_static(result);
                      }
                    }});
  calls_.push_back({"Layer::commit_async", 6, [this, show_moving] {
                      const Result<Commit> commit = scenery_->layer.commit_async();
                      if (!show_moving(commit) || !accepts(commit, {})) return;
                      scenery_->preparing = commit.value();
                      if (commit.value().done()) finish_static(*commit.value().result());
                    }});
  calls_.push_back({"Layer::update", 25, [this] {
                      scenery_->layer.update(dice_.one_in(2) ? 0 : 100);
                      const std::optional<Commit> commit = scenery_->preparing;
                      if (commit && commit->done()) {
                        finish_static(*commit->result());
                      } else {
                        accepts(nullptr, {});
                      }
                      demand(scenery_->layer.preparing() == scenery_->preparing.has_value(),
                             "`preparing` disagrees with the commit");
                    }});
  calls_.push_back({"Commit::wait", 1, [this] {
                      if (scenery_->preparing) finish_static(scenery_->preparing->wait());
                    }});
  calls_.push_back({"Commit::cancel", 1, [this] {
                      std::optional<Commit> commit = std::exchange(scenery_->preparing, std::nullopt);
                      if (!commit) return;
                      commit->cancel();
                      accepts(commit->result().value(), Faults().add(cancelled));
                    }});
}

void Soak::list_library_calls() {
  calls_.push_back({"Models::id", 3, [this] {
                      const std::pair key(dice_.below(models_.size()), static_cast<int>(dice_.below(4)));
                      const Result<ModelId> id = scenery_->models.id(models_[key.first], key.second);
                      if (!accepts(id, Faults().add(invalid_argument, key.second == 0))) return;
                      demand(scenery_->ids.emplace(key, id.value()).first->second == id.value(), "the id has changed");
                      demand(scenery_->models.scale_of(id.value()).value() == key.second, "the id has another scale");
                    }});
  calls_.push_back({"Models::release", 3, [this] {
                      const uint32_t model = dice_.below(models_.size());
                      const std::optional<int> scale = dice_.one_in(2) ? std::optional(1) : std::nullopt;
                      scenery_->models.release(models_[model], scale);
                      accepts(nullptr, {});
                      std::erase_if(scenery_->ids, [&](const auto& held) {
                        const bool ends = held.first == std::pair(model, scale.value_or(held.first.second));
                        demand(ends != static_cast<bool>(scenery_->models.scale_of(held.second)),
                               "the wrong ids have ended");
                        return ends;
                      });
                    }});
  calls_.push_back({"Models::replace", 1, [this] {
                      const Model& model = dice_.among(models_);
                      scenery_->models.replace(model, model);
                      accepts(nullptr, {});
                    }});

  const auto some_key = [this] { return std::to_string(dice_.below(3)); };
  calls_.push_back({"Palettes::of", 3, [this, some_key] {
                      const std::string key = some_key();
                      Faults faults;
                      std::optional<dvec3> coat;
                      const Result<PaletteId> id = scenery_->palettes.of(key, some_colours(faults, coat));
                      if (!accepts(id, scenery_->keys.contains(key) ? Faults() : faults)) return;
                      if (scenery_->keys.emplace(key, id.value()).second)
                        ledger_.palettes.push_back({id.value(), coat});
                      demand(scenery_->keys[key] == id.value(), "the key has another palette");
                    }});
  calls_.push_back({"Palettes::restyle", 2, [this, some_key] {
                      const std::string key = some_key();
                      Faults faults;
                      std::optional<dvec3> coat;
                      const Result<void> result = scenery_->palettes.restyle(key, some_colours(faults, coat));
                      if (accepts(result, faults.add(not_found, !scenery_->keys.contains(key))))
                        ledger_.find(scenery_->keys[key])->coat = coat;
                    }});
  calls_.push_back(
      {"Palettes::release", 2, [this, some_key] {
         const std::string key = some_key();
         if (!accepts(scenery_->palettes.release(key), Faults().add(not_found, !scenery_->keys.contains(key)))) return;
         const PaletteId id = scenery_->keys.extract(key).mapped();
         std::erase_if(ledger_.palettes, [&](const PaletteEntry& palette) { return palette.id == id; });
       }});
}

}  // namespace throng::test::soak
