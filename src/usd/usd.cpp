// Plays a shot into a folder of layers.
#include "throng/usd.hpp"

#include "scene/performance.hpp"
#include "tracks/cues.hpp"
#include "usd/cameras.hpp"
#include "usd/troupe.hpp"

namespace throng::usd {
namespace {

constexpr size_t most_exact_members = 1000;
/// Samples go out as a value clip whenever there are this many, so that neither we nor a reader hold them all.
constexpr size_t clip_bytes = 32 << 20;

Outfit outfit_of(const scene::Dress& dress, std::span<const std::vector<RoleColour>> palettes, const Figure& figure) {
  Outfit outfit{dress.variant, {dress.tint.r, dress.tint.g, dress.tint.b}};
  for (const RoleColour& one : dress.palette ? std::span(palettes[*dress.palette]) : std::span<const RoleColour>()) {
    if (const auto role = std::ranges::find(figure.roles(), one.role); role != figure.roles().end())
      outfit.colours[role - figure.roles().begin() + 1] = {one.colour.r, one.colour.g, one.colour.b};
  }
  return outfit;
}

/// Adds a member, and its outfit if that is new.
void enlist(Troupe& troupe, std::map<Outfit, uint32_t>& known, uint32_t number, const Transform& place, Outfit outfit) {
  const auto [entry, is_new] = known.try_emplace(outfit, known.size());
  if (is_new) troupe.outfits.push_back(std::move(outfit));
  troupe.wears.push_back(entry->second);
  troupe.places.push_back(place);
  troupe.numbers.push_back(number);
}

Prim& add_origin(Prim& parent, const std::string& name, DVec3 origin) {
  Prim& prim = parent.add("Xform", name);
  prim.set("double3 xformOp:translate = {}", text(to_glm(origin)));
  prim.set(R"(uniform token[] xformOpOrder = ["xformOp:translate"])");
  return prim;
}

class Exporter {
 public:
  Exporter(const Shot& shot, const std::filesystem::path& parent, const UsdOptions& options)
      : shot_(shot),
        options_(options),
        last_frame_(
            options.last_frame.value_or(std::max(std::ceil(shot.duration().count() * options.fps - 1e-6), 1.0) - 1)),
        stem_(exports::stem_for(options.name.empty() ? data_.origin.file.stem().string() : options.name)),
        result_{parent / exports::from_utf8(stem_ + "_usd") / exports::from_utf8(stem_ + ".usda")},
        folder_(result_.file.parent_path(), data_.origin.file, stem_) {}

  UsdExport run() && {
    check();
    world_.metadata.emplace_back("kind = \"assembly\"");
    add_cameras(world_, shot_, options_, last_frame_);
    add_daylight(world_, shot_.scenery().lighting);
    add_set();
    Prim& crowds = world_.add("Scope", "Crowds");
    for (uint32_t i = 0; i < data_.crowds.size(); ++i) add_crowd(crowds, i);
    for (const scene::LoadedLayer& layer : data_.layers) add_layer(crowds, layer);
    play();
    for (const std::string& name : folder_.commit())
      result_.warnings.push_back(fmt::format("{} has been edited since the last export, and is kept as it is", name));
    result_.bytes = folder_.bytes();
    return std::move(result_);
  }

 private:
  using Stances = std::function<std::vector<Stance>(Seconds)>;

  [[nodiscard]] bool is_exact(const ShotCrowd& crowd) const {
    size_t whole = 0;
    for (const ShotCrowd& part : data_.crowds) whole += part.entry == crowd.entry ? part.layout.places.size() : 0;
    return crowd.figure.levels().front().encoding == Encoding::bones && !crowd.figure.clips().empty() &&
           (options_.poses == UsdPoses::exact ||
            (options_.poses == UsdPoses::automatic && whole <= most_exact_members));
  }

  void check() {
    if (options_.first_frame > last_frame_ || last_frame_ > limits::film_frame ||
        last_frame_ / options_.fps > limits::scene_seconds)
      fail(ErrorCode::invalid_argument, "frames {} to {} are out of order, or past the limit on time",
           options_.first_frame, last_frame_);
    result_.frames = last_frame_ - options_.first_frame + 1;
    // About what a joint's turn, a place and a choice of pose take as text.
    double bytes = 200.0 * static_cast<double>(shot_.cameras().size());
    for (size_t i = 0; i < data_.crowds.size(); ++i) {
      const ShotCrowd& crowd = data_.crowds[i];
      const scene::CrowdPlan& plan = data_.plans[i];
      if (plan.swarm && !options_.swarms)
        fail(ErrorCode::unsupported, "a swarm can be exported only with a device to run it");
      const size_t each = is_exact(crowd) ? 60 * crowd.figure.joints().size() : plan.moves() ? 60 : 4;
      bytes += static_cast<double>(each * crowd.layout.places.size());
    }
    for (const scene::LoadedLayer& layer : data_.layers) bytes += 4.0 * static_cast<double>(layer.places.size());
    if ((bytes *= result_.frames) > limits::usd_bytes) {
      fail(ErrorCode::over_limit,
           "its {} frames would take about {:.0f} GiB, and the limit is {}. Export fewer with --frames.",
           result_.frames, bytes / (1 << 30), limits::usd_bytes >> 30);
    }
  }

  FigureFile& file_of(const Figure& figure, bool is_whole = false) {
    const FigureData* key = &FigureData::of(figure);
    if (!files_.contains(key)) {
      const ExportOptions limits{.max_texture_px = options_.max_texture_px,
                                 .max_vertices = is_whole ? std::nullopt : options_.max_vertices};
      // Numbered, since a file system may not tell capitals from small letters.
      const std::string stem = fmt::format("figure.{}.{}", files_.size(), Names()(exports::name_of(*key)));
      guarded(figure.name(), [&] { files_.try_emplace(key, figure, stem, limits, folder_); }).value();
    }
    return files_.at(key);
  }

  void add_set() {
    Prim& set = world_.add("Scope", "Set");
    for (const SetPart& part : data_.set_parts) {
      FigureFile& file = file_of(part.figure, true);
      Prim& all = add_origin(set, names_(exports::name_of(file.data())), part.origin);
      for (const Transform& copy : part.copies) {
        Prim& prim = all.add("Xform", fmt::format("copy_{}", all.children.size()));
        prim.set("matrix4d xformOp:transform = {}", text(glm::dmat4(to_matrix(copy))));
        prim.set(R"(uniform token[] xformOpOrder = ["xformOp:transform"])");
        file.place(prim, file.posed(std::array{ClipShare{}}), file.dressed({}, part.glass));
      }
    }
  }

  std::vector<Item> items_of(const ShotCrowd& crowd, const scene::CrowdPlan& plan) {
    std::vector<Item> items;
    Names names;
    for (const char* taken : {"body", "pose", "members"}) names(taken);
    for (size_t i = 0; i < plan.equipment.size(); ++i) {
      const scene::LoadedEquipment& entry = plan.equipment[i];
      const std::vector<uint32_t> bearers = plan.bearers(crowd, i);
      if (bearers.empty()) continue;
      FigureFile& file = file_of(entry.figure);
      const FigureData& bearer = FigureData::of(crowd.figure);
      Item& item = items.emplace_back(Item{
          names(exports::name_of(file.data())), &file, file.looping(options_.first_frame, last_frame_, options_.fps),
          bearer.first_socket_bone() + entry.socket, to_matrix(socket_offset(bearer, file.data(), entry.offset))});
      items_given_ += static_cast<uint32_t>(bearers.size());
      for (uint32_t n = 0; n < bearers.size(); ++n)
        item.bearers.push_back(
            {bearers[n], outfit_of(entry.looks.of(plan.seed + items_given_, n), entry.looks.palettes, entry.figure)});
    }
    return items;
  }

  void add_crowd(Prim& parent, uint32_t index) {
    const ShotCrowd& crowd = data_.crowds[index];
    const scene::CrowdPlan& plan = data_.plans[index];
    Troupe troupe{.file = &file_of(crowd.figure),
                  .items = items_of(crowd, plan),
                  .moves = plan.moves(),
                  .walks = plan.on_foot.has_value()};
    if (plan.gazes) troupe.gaze_mask = mask_of(plan.gazes->cue, troupe.file->data());
    const std::vector<Stance> first = stances_of(index, Seconds(options_.first_frame / options_.fps));
    std::map<Outfit, uint32_t> known;
    for (uint32_t i = 0; i < first.size(); ++i) {
      enlist(troupe, known, crowd.numbers.empty() ? i : crowd.numbers[i],
             first[i].hidden ? plan.transform(crowd, i) : first[i].place,
             outfit_of(plan.looks.of(plan.seed, i), plan.looks.palettes, crowd.figure));
    }
    if (first.empty()) return;
    const std::string name = crowd.name.empty() ? fmt::format("crowd {}", crowd.entry) : crowd.name;
    const auto warn = [&](std::string_view what) {
      const std::string warning = fmt::format("{}: {}", name, what);
      if (std::ranges::count(result_.warnings, warning) == 0) result_.warnings.push_back(warning);
    };
    if (!is_exact(crowd) && (!plan.gestures.empty() || plan.gazes))
      warn("shared poses leave out its gestures and gazes. --poses exact keeps them, for a figure with bones");
    if (plan.on_foot && plan.on_foot->colour_by) warn("its \"colour_by\" is left out");

    (is_exact(crowd) ? result_.exact_members : result_.shared_members) += first.size();
    Prim& prim = add_origin(parent, names_(name), plan.origin);
    prim.metadata.push_back("displayName = " + text(name));
    prim.metadata.push_back(fmt::format("customData = {{ dictionary throng = {{ int crowd = {} }} }}", crowd.entry));
    troupes_.emplace_back((is_exact(crowd) ? write_skeletons : write_instancers)(prim, std::move(troupe)),
                          [this, index](Seconds now) { return stances_of(index, now); });
  }

  std::vector<Stance> stances_of(uint32_t crowd, Seconds now) {
    const std::vector<MemberState> members = performance_.members(crowd, now);
    const std::vector<Transform> swum =
        data_.plans[crowd].swarm ? options_.swarms(crowd, now) : std::vector<Transform>();
    const bool adjusts = is_exact(data_.crowds[crowd]);
    std::vector<Stance> stances;
    for (const MemberState& member : members) {
      const auto i = static_cast<uint32_t>(stances.size());
      const Transform& place = member.located ? member.transform : swum.at(i);
      Stance& stance = stances.emplace_back(
          Stance{place, member.hidden, mix_of(FigureData::of(data_.crowds[crowd].figure), member.clips)});
      if (adjusts && !member.hidden) performance_.adjust(stance.mix, {crowd, i}, place, now);
    }
    return stances;
  }

  void add_layer(Prim& parent, const scene::LoadedLayer& layer) {
    for (uint32_t model = 0; model < layer.figures.size(); ++model) {
      const Figure& figure = layer.figures[model];
      Troupe troupe{.file = &file_of(figure)};
      std::map<Outfit, uint32_t> known;
      std::vector<Stance> start;
      for (uint32_t i = 0; i < layer.places.size(); ++i) {
        const Placement one = layer.placement(i);
        if (one.model != model) continue;
        const auto size = static_cast<float>(one.scale);
        const Transform place{scene::to_vec3(to_glm(one.position) - to_glm(layer.places[0].position)),
                              yaw(one.yaw),
                              {one.mirrored ? -size : size, size, size}};
        enlist(troupe, known, i, place, outfit_of({.palette = one.palette}, layer.palettes, figure));
        start.push_back({place, false, {{{0, one.phase}}}});
      }
      if (start.empty()) continue;
      result_.shared_members += start.size();
      const double duration = figure.clips().empty() ? 0 : figure.clips()[0].duration;
      Prim& prim = add_origin(parent, names_(exports::name_of(FigureData::of(figure))), layer.places[0].position);
      troupes_.emplace_back(
          write_instancers(prim, std::move(troupe)), [start = std::move(start), duration](Seconds now) {
            std::vector<Stance> stances = start;
            for (Stance& stance : stances) {
              float& phase = stance.mix.shares[0].phase;
              phase = duration > 0 ? static_cast<float>(glm::fract(phase + now.count() / duration)) : 0;
            }
            return stances;
          });
    }
  }

  void play() {
    std::vector<std::string> clips;
    std::vector<uvec2> starts;
    size_t pending = 0;
    for (uint32_t frame = options_.first_frame, start = frame; frame <= last_frame_; ++frame) {
      if (options_.progress &&
          !options_.progress("writing frames", exports::fraction(frame - options_.first_frame, result_.frames)))
        fail(ErrorCode::cancelled, "the export was cancelled");
      for (const auto& [writer, stances] : troupes_)
        pending += writer->add_frame(frame, stances(Seconds(frame / options_.fps)));
      if (frame < last_frame_ ? pending < clip_bytes : clips.empty()) continue;
      starts.emplace_back(start, clips.size());
      folder_.add(clips.emplace_back(fmt::format("frames.{:04}.usda", start)), root_.layer(header_, Part::samples));
      start = frame + 1;
      pending = 0;
    }
    for (const auto& [writer, stances] : troupes_) writer->finish();
    for (auto& [figure, file] : files_) file.write(header_);
    if (!clips.empty()) {
      std::string paths;
      for (const std::string& clip : clips) paths += fmt::format("{}@./{}@", paths.empty() ? "" : ", ", clip);
      folder_.add("frames.manifest.usda", root_.layer(header_, Part::manifest));
      world_.metadata.push_back(fmt::format(R"(clips = {{
    dictionary default = {{
      asset[] assetPaths = [{}]
      asset manifestAssetPath = @./frames.manifest.usda@
      string primPath = "/World"
      double2[] active = {}
    }}
  }})",
                                            paths, list(starts)));
    }
    const std::string own =
        fmt::format("  defaultPrim = \"World\"\n  doc = {}\n  startTimeCode = {}\n  endTimeCode = {}\n",
                    text(shot_.title()), options_.first_frame, last_frame_);
    folder_.add(stem_ + ".usda", root_.layer(own + header_, clips.empty() ? Part::all : Part::still));
  }

  const Shot& shot_;
  const ShotData& data_ = ShotData::of(shot_);
  const UsdOptions& options_;
  uint32_t last_frame_;
  std::string stem_;
  UsdExport result_;
  exports::StagedFolder folder_;
  /// Every layer has the one rate, since USD would stretch the times of any that differed.
  std::string header_ = fmt::format(
      "  upAxis = \"Y\"\n  metersPerUnit = 1\n  timeCodesPerSecond = {0}\n  framesPerSecond = {0}\n", options_.fps);
  scene::Performance performance_{data_};
  Prim root_;
  Prim& world_ = root_.add("Xform", "World");
  Names names_;
  std::map<const FigureData*, FigureFile> files_;
  std::vector<std::pair<std::unique_ptr<TroupeWriter>, Stances>> troupes_;
  uint32_t items_given_ = 0;
};

}  // namespace
}  // namespace throng::usd

throng::Result<throng::UsdExport> throng::export_usd(const Shot& shot, const std::filesystem::path& parent,
                                                     const UsdOptions& options) {
  return guarded(ShotData::of(shot).origin.file.string(), [&] {
    if (!(options.fps >= 0.01 && options.fps <= 1000))
      fail(ErrorCode::invalid_argument, "the frame rate must be from 0.01 to 1000, not {}", options.fps);
    if (!(options.aspect >= 0.01F && options.aspect <= 100))
      fail(ErrorCode::invalid_argument, "the aspect must be from 0.01 to 100, not {}", options.aspect);
    return usd::Exporter(shot, parent, options).run();
  });
}
