// Shared poses. Each prototype is a posed mesh, and each member is whichever of them is nearest to it in that frame.
#include <unordered_map>

#include "usd/troupe.hpp"

namespace throng::usd {
namespace {

/// A fade has many more poses than a clip, so both its clips are cut into this many steps, and its weight into
/// quarters.
constexpr uint32_t fade_steps = 8;

class Poses {
 public:
  Poses(FigureFile& file, bool has_fades) : file_(&file), has_fades_(has_fades) {}

  uint32_t nearest(const ClipMix& mix) {
    ClipShare first{.weight = 0};
    ClipShare second{.weight = 0};
    for (const ClipShare& share : mix.shares) {
      if (share.weight > second.weight) second = share;
      if (second.weight > first.weight) std::swap(first, second);
    }
    const auto quarters = static_cast<uint64_t>(has_fades_ ? std::lround(4 * second.weight) : 0);
    const auto snap = [&](ClipShare& share) {
      const auto steps = static_cast<float>(std::min(file_->steps(share.clip), quarters > 0 ? fade_steps : UINT32_MAX));
      const float step = std::round(share.phase * steps);
      share.phase = step / steps;
      return static_cast<uint64_t>(step) << 14 | share.clip;
    };
    const uint64_t key = snap(first) << 20 | (quarters > 0 ? snap(second) << 2 | quarters : 0);
    const auto [entry, is_new] = numbers_.try_emplace(key, all.size());
    if (is_new) {
      first.weight = 1 - (second.weight = static_cast<float>(quarters) / 4);
      all.push_back({quarters > 0 ? std::vector{first, second} : std::vector{first}, file_->data().interpolates});
    }
    return entry->second;
  }

  std::vector<ClipMix> all;

 private:
  FigureFile* file_;
  bool has_fades_;
  std::unordered_map<uint64_t, uint32_t> numbers_;
};

/// Of the members themselves, or of one item.
class Instancer {
 public:
  Instancer(Prim& parent, const Troupe& troupe, const Item* item)
      : troupe_(&troupe),
        item_(item),
        file_(item != nullptr ? item->file : troupe.file),
        prim_(&parent.add("PointInstancer", item != nullptr ? item->name : "members")),
        prototypes_(&prim_->add("Scope", "prototypes")),
        choices_(&prim_->animate("int[] protoIndices")) {
    std::vector<const Outfit*> outfits;
    if (item != nullptr) {
      for (const Wearer& bearer : item->bearers) members_.push_back(bearer.member), outfits.push_back(&bearer.outfit);
    } else {
      for (const uint32_t worn : troupe.wears)
        members_.push_back(members_.size()), outfits.push_back(&troupe.outfits[worn]);
    }
    prim_->set("int64[] ids = {}", list(members_, [&](uint32_t member) { return troupe.numbers[member]; }));
    dress(outfits);
    if (troupe.walks) hidden_ = &prim_->animate("int64[] invisibleIds");
    const std::array values = place_values(troupe.places);
    for (size_t i = 0; i < values.size(); ++i) {
      if (troupe.moves) places_.push_back(&prim_->animate(place_attributes[i]));
      if (!troupe.moves) prim_->set("{} = {}", place_attributes[i], values[i]);
    }
  }

  size_t add_frame(uint32_t frame, std::span<const Stance> stances, std::span<const Transform> places,
                   std::span<const uint32_t> worn_poses, const Poses& poses) {
    size_t bytes = choices_->add(frame, list(std::views::iota(size_t{0}, members_.size()), [&](size_t i) {
                                   return prototype(worn_poses[members_[i]], looks_[i], poses);
                                 }));
    if (hidden_ != nullptr) {
      bytes += hidden_->add(frame, list(members_ | std::views::filter([&](uint32_t i) { return stances[i].hidden; }),
                                        [&](uint32_t i) { return troupe_->numbers[i]; }));
    }
    if (places_.empty()) return bytes;
    std::array values = place_values(places);
    for (size_t i = 0; i < values.size(); ++i) bytes += places_[i]->add(frame, std::move(values[i]));
    return bytes;
  }

  void finish() {
    std::string paths;
    for (const Prim& prototype : prototypes_->children) paths += fmt::format("\n<{}>,", prototype.path);
    prim_->set("rel prototypes = [{}\n]", paths);
  }

 private:
  static constexpr std::array place_attributes{"point3f[] positions", "quath[] orientations", "float3[] scales"};

  [[nodiscard]] std::array<std::string, 3> place_values(std::span<const Transform> places) const {
    return {list(members_, [&](uint32_t i) { return glm::round(dvec3(to_glm(places[i].position)) * 1e4) / 1e4; }),
            list(members_, [&](uint32_t i) { return to_glm(places[i].rotation); }),
            list(members_, [&](uint32_t i) { return to_glm(places[i].scale); })};
  }

  /// Colours are primvars of the instances. Those of a textured figure cannot be, and multiply its prototypes instead.
  void dress(std::span<const Outfit* const> outfits) {
    std::map<Outfit, uint32_t> numbers;
    std::vector<const Outfit*> distinct;
    std::vector<uint32_t> worn;
    for (const Outfit* outfit : outfits) {
      const auto [entry, is_new] = numbers.try_emplace(*outfit, numbers.size());
      if (is_new) distinct.push_back(outfit);
      worn.push_back(entry->second);
    }
    const bool is_dyed = distinct.size() > 1 && !file_->is_textured();
    std::vector<uint32_t> look_of;
    size_t dyes = 0;
    for (const Outfit* outfit : distinct) {
      const std::string path = is_dyed ? file_->dyed(outfit->variant) : file_->dressed(*outfit);
      look_of.push_back(std::ranges::find(look_paths_, path) - look_paths_.begin());
      if (look_of.back() == look_paths_.size()) look_paths_.push_back(path);
      if (is_dyed) dyes = std::max(dyes, file_->dyes(outfit->variant).size());
    }
    for (const uint32_t outfit : worn) looks_.push_back(look_of[outfit]);
    for (size_t dye = 0; dye < dyes; ++dye) {
      const auto colour = [&](const Outfit* outfit) {
        const std::span<const Dye> own = file_->dyes(outfit->variant);
        return dye < own.size() ? outfit->on(own[dye].colour, own[dye].role, file_->data()) : vec3(0);
      };
      prim_->set("color3f[] primvars:dye{} = {} (interpolation = \"vertex\")", dye, list(distinct, colour));
      prim_->set("int[] primvars:dye{}:indices = {}", dye, list(worn));
    }
  }

  uint32_t prototype(uint32_t pose, uint32_t look, const Poses& poses) {
    const auto [entry, is_new] = numbers_.try_emplace(uint64_t{pose} << 32 | look, numbers_.size());
    if (!is_new) return entry->second;
    Prim& prim = prototypes_->add("Xform", fmt::format("pose_{}", entry->second));
    const ClipMix& mix = poses.all[pose];
    file_->place(prim, item_ != nullptr ? item_->pose : file_->posed(mix.shares), look_paths_[look]);
    if (item_ == nullptr) return entry->second;
    prim.set("matrix4d xformOp:transform = {}",
             text(glm::dmat4(baked_bone(troupe_->file->data(), mix, item_->bone) * item_->offset)));
    prim.set(R"(uniform token[] xformOpOrder = ["xformOp:transform"])");
    return entry->second;
  }

  const Troupe* troupe_;
  const Item* item_;
  FigureFile* file_;
  Prim* prim_;
  Prim* prototypes_;
  Samples* choices_;
  Samples* hidden_ = nullptr;
  std::vector<Samples*> places_;
  std::vector<uint32_t> members_;
  std::vector<uint32_t> looks_;  ///< For each instance, one of the paths.
  std::vector<std::string> look_paths_;
  std::unordered_map<uint64_t, uint32_t> numbers_;
};

class Instancers final : public TroupeWriter {
 public:
  // A walker is always between two gaits, which are in step, so the heavier will do.
  Instancers(Prim& parent, Troupe troupe)
      : troupe_(std::move(troupe)), poses_(*troupe_.file, !troupe_.walks), shown_(troupe_.places.size()) {
    instancers_.emplace_back(parent, troupe_, nullptr);
    for (const Item& item : troupe_.items) instancers_.emplace_back(parent, troupe_, &item);
  }

  size_t add_frame(uint32_t frame, std::span<const Stance> stances) override {
    for (size_t i = 0; i < stances.size(); ++i) {
      shown_[i] = poses_.nearest(stances[i].mix);
      if (!stances[i].hidden) troupe_.places[i] = stances[i].place;
    }
    size_t bytes = 0;
    for (Instancer& instancer : instancers_)
      bytes += instancer.add_frame(frame, stances, troupe_.places, shown_, poses_);
    return bytes;
  }

  void finish() override { std::ranges::for_each(instancers_, &Instancer::finish); }

 private:
  Troupe troupe_;
  Poses poses_;
  std::vector<uint32_t> shown_;
  std::vector<Instancer> instancers_;
};

}  // namespace

std::unique_ptr<TroupeWriter> write_instancers(Prim& parent, Troupe troupe) {
  return std::make_unique<Instancers>(parent, std::move(troupe));
}

}  // namespace throng::usd
