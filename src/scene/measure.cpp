// Takes a survey through a scene's walkers and recordings.
#include "base/files.hpp"
#include "base/names.hpp"
#include "recipe/side_by_side.hpp"
#include "scene/load.hpp"
#include "throng/simulation.hpp"

namespace throng {
namespace {

/// Gives its people's steps in order of time, without looking at those who are not there.
class Playing {
 public:
  Playing(walk::Recording recording, uint64_t first_person)
      : recording_(std::move(recording)), first_person_(first_person), floor_offset_(walk::floor_offset(recording_)) {
    std::ranges::stable_sort(recording_.tracks, {},
                             [](const walk::Track& track) { return track.samples.front().time; });
  }

  [[nodiscard]] const walk::Recording& recording() const { return recording_; }

  void add_steps(double time, std::vector<walk::Step>& steps) {
    constexpr double slack = 1e-6;
    const double now = recording_.start + time;
    const std::vector<walk::Track>& tracks = recording_.tracks;
    for (; next_ < tracks.size() && tracks[next_].samples.front().time <= now + slack; ++next_)
      present_.push_back(next_);
    std::erase_if(present_, [&](size_t i) { return tracks[i].samples.back().time < now - slack; });
    for (const size_t i : present_)
      steps.push_back(
          {first_person_ + tracks[i].person, place(tracks[i], now - walk::step_time.count()), place(tracks[i], now)});
  }

 private:
  [[nodiscard]] DVec3 place(const walk::Track& track, double time) const {
    const Vec2 own = place_at(track, time);
    const auto next = std::ranges::lower_bound(track.samples, time, {}, &walk::Sample::time);
    const float height = (next != track.samples.end() ? *next : track.samples.back()).height;
    return {recording_.origin.x + own.x, recording_.origin.y + own.y, floor_offset_ ? height - *floor_offset_ : 0};
  }

  walk::Recording recording_;
  uint64_t first_person_;
  std::optional<float> floor_offset_;
  size_t next_ = 0;
  std::vector<size_t> present_;
};

std::vector<walk::Polygon> walls_of(const walk::Recording& recording) {
  if (recording.floors.versions.empty()) return {};
  std::vector<walk::Polygon> walls = recording.floors.versions[recording.floors.version_at(recording.start)];
  walk::shift(walls, recording.origin);
  return walls;
}

walk::Measurements measured(const Scene& scene, const MeasureOptions& options) {
  // The simulation reads the set for its walkers, so only areas can need it here.
  Scene plain = scene;
  if (std::ranges::all_of(scene.areas, [](const scene::Shape& area) { return area.nodes.empty(); })) plain.set.reset();
  const scene::Load load(plain, options.loading);
  walk::Survey survey = walk::Survey::create(lines_of(load), load.areas(), options.cell_size).value();
  std::vector<Playing> recordings;
  double end = 0;
  for (size_t i = 0; i < scene.crowds.size(); ++i) {
    if (!scene.crowds[i].recording) continue;
    const walk::Recording& added = recordings
                                       .emplace_back(read_recorded(load.top["crowds"].at(i)["recording"],
                                                                   *scene.crowds[i].recording, options.loading.loader),
                                                     (i + 1) << 32)
                                       .recording();
    end = std::max(end, added.end - added.start);
  }
  if (options.duration) end = std::min(end, options.duration->count());
  std::optional<Simulation> simulation;
  if (std::ranges::any_of(scene.crowds, [](const scene::Crowd& crowd) { return crowd.walk.has_value(); }))
    simulation = Simulation::load(scene, options.loading).value();
  if (!simulation && recordings.empty())
    fail(ErrorCode::invalid_argument, R"(none of its crowds has a "walk" or a "recording")");

  uint64_t count = 0;
  std::vector<walk::Step> steps;
  const auto now = [&] { return static_cast<double>(count) * walk::step_time.count(); };
  const auto finish_step = [&] {
    for (Playing& recording : recordings) recording.add_steps(now(), steps);
    survey.add(steps).value();
    steps.clear();
    ++count;
  };
  const auto& progress = options.loading.loader.progress;
  if (simulation) {
    const auto add_walkers = [&] {
      scene::for_each_walker(simulation->walkers(), [&](const walk::Walker& one) {
        if (!one.is_new || count == 0) steps.push_back({one.id, one.before, one.place});
      });
      finish_step();
    };
    simulation->run({}, {.duration = options.duration, .progress = progress, .on_step = add_walkers}).value();
  }
  while (now() <= end + 1e-6) {
    if (progress && !progress("the recording", static_cast<float>(now() / (end + 1))))
      fail(ErrorCode::cancelled, "measuring was cancelled");
    finish_step();
  }
  walk::Measurements all = survey.result().value();
  if (simulation) all.walls = walk::parse_polygons(simulation->walkers().floor().outline().value()).value();
  if (simulation) {
    all.left_behind = simulation->walkers().counts().expected;
    scene::for_each_walker(simulation->walkers(), [&](const walk::Walker& one) {
      all.left_behind += one.activity != walk::Activity::leaving ? 1 : 0;
    });
  }
  if (!simulation) all.walls = walls_of(recordings[0].recording());
  return all;
}

void write_files(const walk::Report& files, const std::filesystem::path& folder,
                 const std::function<void(const std::filesystem::path&)>& on_file) {
  for (const auto& [name, text] : files) {
    if (on_file) on_file(folder / name);
  }
  std::error_code status;
  std::filesystem::create_directories(folder, status);
  if (status) fail(ErrorCode::io, "{}: cannot make this folder: {}", folder.string(), status.message());
  for (const auto& file : files)
    guarded((folder / file.first).string(), [&] { write_file_atomically(folder / file.first, file.second); }).value();
}

}  // namespace

Result<walk::Measurements> measure(const Scene& scene, const MeasureOptions& options) {
  if (const Result<void> checked = check_scene(scene); !checked) return checked.error();
  return guarded(scene.origin.file.string(), [&] {
    if (options.duration && !(options.duration->count() > 0))
      fail(ErrorCode::invalid_argument, "the duration must be above 0");
    return measured(scene, options);
  });
}

Result<void> write_report(const walk::Measurements& measurements, const std::filesystem::path& folder,
                          const std::function<void(const std::filesystem::path&)>& on_file) {
  return guarded([&] { write_files(walk::report(measurements).value(), folder, on_file); });
}

Result<std::vector<walk::Case>> study(const Scene& scene, const StudyOptions& options) {
  if (const Result<void> checked = check_scene(scene); !checked) return checked.error();
  return guarded(scene.origin.file.string(), [&] {
    const MeasureOptions& each = options.measuring;
    if (options.seeds == 0 || options.seeds * (1 + options.shut.size()) > limits::study_runs)
      fail(ErrorCode::over_limit, "a study has from 1 to {} runs, which are its seeds times its cases",
           limits::study_runs);
    if (each.duration && !(each.duration->count() > 0))
      fail(ErrorCode::invalid_argument, "the duration must be above 0");
    std::vector<walk::Case> cases{{"as it is"}};
    std::vector<Scene> scenes{scene};
    for (const std::string& area : options.shut) {
      scenes.emplace_back(scene).doors.push_back({scene.areas[select("area", area, names_of(scene.areas))].name});
      cases.push_back({scenes.back().doors.back().area + " shut"});
    }
    for (walk::Case& one : cases) one.runs.resize(options.seeds), one.first_seed = each.loading.seed;
    load_side_by_side(each.loading.loader, "runs", cases.size() * options.seeds, [&](const Loader& loader, size_t i) {
      MeasureOptions own = each;
      own.loading.loader = loader;
      own.loading.seed += i / cases.size();
      cases[i % cases.size()].runs[i / cases.size()] = measured(scenes[i % cases.size()], own);
    });
    return cases;
  });
}

Result<void> write_report(std::span<const walk::Case> cases, const std::filesystem::path& folder,
                          const std::function<void(const std::filesystem::path&)>& on_file) {
  return guarded([&] { write_files(walk::report(cases).value(), folder, on_file); });
}

}  // namespace throng
