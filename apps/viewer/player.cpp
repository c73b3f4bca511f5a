#include "viewer/player.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace throng::viewer {
namespace {

using namespace std::chrono_literals;

constexpr Seconds replay_step(1.0 / 30);
/// For each frame of the window.
constexpr auto replay_budget = 40ms;
constexpr auto poll_interval = 150ms;
/// After a longer stall, the show does not leap ahead.
constexpr Seconds longest_step(0.5);
constexpr Seconds latest_time(24 * 3600);

bool is_ready(const std::future<shows::ShowFactory>& factory) {
  return factory.wait_for(0s) == std::future_status::ready;
}

}  // namespace

/// What the loading thread and the window tell each other.
struct Player::Report {
  std::mutex mutex;
  Progress progress;
  std::vector<std::string> warnings;
  FileWatch files;
  bool cancelled = false;
};

Player::Player(Renderer& renderer, std::filesystem::path cache, ReadOptions reading)
    : renderer_(renderer), cache_(std::move(cache)), reading_(std::move(reading)) {}

Player::~Player() {
  cancel_loading();
  for (const std::future<shows::ShowFactory>& load : cancelled_) load.wait();
}

void Player::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    error = "out of memory";
  } catch (const std::exception& failure) {
    error = failure.what();
  }
}

void Player::open(Request request) {
  start_loading(std::move(request), false);
}

void Player::reload_if_saved() {
  if (load_ || !watched_ || Clock::now() < next_poll_) return;
  next_poll_ = Clock::now() + poll_interval;
  if (files_.poll()) start_loading(*watched_, true);
}

void Player::start_loading(Request request, bool is_reload) {
  cancel_loading();
  error.clear();
  const auto report = std::make_shared<Report>();
  report->progress.title = request.name;
  if (!request.scene_file.empty()) report->files.add(request.scene_file);
  ReadOptions reading = reading_;
  reading.on_file = [report](const std::filesystem::path& file) {
    const std::scoped_lock lock(report->mutex);
    report->files.add(file);
  };
  const Loader loading{.cache = cache_,
                       .progress =
                           [report](std::string_view step, float done) {
                             const std::scoped_lock lock(report->mutex);
                             report->progress.step = step;
                             report->progress.done = done;
                             return !report->cancelled;
                           },
                       .warn =
                           [report](std::string_view warning) {
                             const std::scoped_lock lock(report->mutex);
                             report->warnings.emplace_back(warning);
                           },
                       .reading = reading};
  attempt([&] {
    std::future factory = std::async(std::launch::async, request.loader, request.asked, loading);
    load_ = Load{std::move(request), report, std::move(factory), is_reload};
  });
}

void Player::cancel_loading() {
  if (!load_) return;
  {
    const std::scoped_lock lock(load_->report->mutex);
    load_->report->cancelled = true;
  }
  cancelled_.push_back(std::move(load_->factory));
  load_.reset();
}

std::optional<Player::Progress> Player::loading() const {
  if (!load_) return std::nullopt;
  const std::scoped_lock lock(load_->report->mutex);
  return load_->report->progress;
}

void Player::stage_anew(const shows::ShowFactory& factory) {
  show_.reset();
  selection.reset();
  pick_.reset();
  now_ = {};
  show_ = shows::start(factory, renderer_);
  changed();
}

void Player::finish_loading() {
  cancelled_.remove_if(is_ready);
  if (!load_ || !is_ready(load_->factory)) return;
  Load load = *std::exchange(load_, std::nullopt);
  // A load that fails has read only some of its files, so the others stay watched.
  if (!load.is_reload) files_ = {}, shows_watched_ = false;
  watched_ = load.request;
  const std::scoped_lock lock(load.report->mutex);
  files_.merge(load.report->files);
  const shows::ShowFactory factory = load.factory.get();
  warnings = load.report->warnings;

  const bool carries_on = std::exchange(shows_watched_, true) && show_;
  const Seconds before = time();
  const std::string camera = carries_on ? show_->cameras.at(camera_index_).name : load.request.camera;
  sought_.reset();
  try {
    stage_anew(factory);
  } catch (...) {
    shows_watched_ = carries_on;
    if (factory_) stage_anew(factory_);
    seek(before);
    throw;
  }
  factory_ = factory;
  scene_file_ = load.request.scene_file;
  ++loads_;
  camera_index_ = 0;
  if (!carries_on) pilot_.reset(), paused = load.request.time.has_value();
  if (carries_on || load.request.time) seek(carries_on ? before : *load.request.time);
  for (const auto& [control, value] : load.request.settings) set(control, value);
  // The camera may have gone from the file.
  if (carries_on && std::ranges::count(show_->cameras, camera, &shows::NamedCamera::name) == 0)
    return take_camera(camera_mode().value_or(Pilot::Mode::orbit));
  camera_index_ = static_cast<size_t>(&show_->camera(camera) - show_->cameras.data());
}

void Player::seek(Seconds time) {
  if (show_) sought_ = std::clamp(time, Seconds(0), show_->recorded_from ? show_->duration : latest_time);
}

void Player::rewind() {
  const Clock::time_point started = Clock::now();
  std::vector<std::pair<std::string, int64_t>> settings;
  for (const shows::Control& control : show_->controls) settings.emplace_back(control.name, control.get());
  stage_anew(factory_);
  for (const auto& [name, value] : settings) {
    const auto control = std::ranges::find(show_->controls, name, &shows::Control::name);
    if (control != show_->controls.end() && control->get() != value) set(name, value);
  }
  // While the user drags backwards, factory takes at most a third of the time.
  next_rewind_ = Clock::now() + 2 * (Clock::now() - started);
}

bool Player::catch_up() {
  if (*sought_ < now_) {
    if (Clock::now() < next_rewind_) return false;
    rewind();
  }
  const Clock::time_point until = Clock::now() + replay_budget;
  while (show_->has_memory && now_ < *sought_) {
    if (Clock::now() > until) return false;
    advance();
    renderer_.update(now_).value();
    now_ = std::min(now_ + replay_step, *sought_);
  }
  now_ = *std::exchange(sought_, std::nullopt);
  if (show_->has_memory) changed();  // Frames that draw nothing prepare no pipelines.
  return true;
}

std::optional<float> Player::replaying() const {
  if (!sought_ || !show_ || !show_->has_memory) return std::nullopt;
  return now_ < *sought_ ? static_cast<float>(now_ / *sought_) : 0;
}

void Player::advance() {
  camera_ = pilot_ ? pilot_->camera() : show_->cameras.at(camera_index_).at(now_);
  show_->advance(now_, camera_);
}

void Player::draw_or_refine() {
  const std::tuple scene(camera_, now_, changes_, renderer_.view());
  if (std::exchange(shown_, scene) != scene || pick_) still_frames_ = 0;
  const uint32_t still = still_frames_++;
  renderer_.set_quality(still == 0 ? moving_quality_ : std::max(moving_quality_, Quality::medium));
  (still > most_refinements ? renderer_.update(now_)
   : still > 1              ? renderer_.refine(camera_, now_)
                            : renderer_.draw(camera_, now_))
      .value();
  // A show may add something by itself, such as models that have loaded.
  const uint64_t bytes = renderer_.stage().stats().uploaded_bytes;
  if (std::exchange(uploaded_bytes_, bytes) != bytes && still > 1) still_frames_ = 1;
}

bool Player::prepare(Seconds elapsed) {
  if (!paused && !sought_) now_ += std::min(elapsed, longest_step);
  if (show_ && show_->recorded_from && now_ > show_->duration && !sought_) seek({});
  attempt([&] { finish_loading(); });
  reload_if_saved();
  bool is_ready = false;
  attempt([&] {
    if (!show_ || (sought_ && !catch_up())) return;
    advance();
    is_ready = true;
  });
  return is_ready;
}

bool Player::draw() {
  bool drew = false;
  attempt([&] {
    draw_or_refine();
    drew = true;
    follow_selection();
  });
  return drew;
}

void Player::changed() {
  ++changes_;
  renderer_.stage().prepare_pipelines().value();
}

void Player::set(const std::string& control, int64_t value) {
  if (!show_) return;
  attempt([&] {
    show_->set(control, value);
    changed();
  });
}

void Player::follow_camera(size_t index) {
  if (!show_ || index >= show_->cameras.size()) return;
  camera_index_ = index;
  pilot_.reset();
  ++changes_;
}

void Player::take_camera(Pilot::Mode mode) {
  if (!pilot_) pilot_.emplace(camera_, mode);
  pilot_->mode = mode;
}

std::optional<Pilot::Mode> Player::camera_mode() const {
  return pilot_ ? std::optional(pilot_->mode) : std::nullopt;
}

void Player::steer(const Steering& steering) {
  if (!show_ || steering == Steering{}) return;
  if (!pilot_) pilot_.emplace(camera_, Pilot::Mode::orbit);
  pilot_->steer(steering);
}

void Player::click(uint32_t x, uint32_t y) {
  if (show_) attempt([&] { pick_ = renderer_.stage().pick(renderer_.view(), x, y).value(); });
}

void Player::follow_selection() {
  Stage& stage = renderer_.stage();
  if (pick_ && *pick_) {
    const std::optional<Hit> hit = **std::exchange(pick_, nullptr);
    selection = hit ? std::optional(Selection{.member = hit->member, .mark = hit->position}) : std::nullopt;
    motion_.reset();
    marked_at_.reset();
    if (hit) show_->click(*hit);
  }
  if (!selection) return;
  const Result<MemberState> state = stage.member_state(selection->member);
  if (!state) return selection.reset();  // The show has removed it.

  selection->state = state.value();
  Vec3& at = selection->state.transform.position;
  if (!selection->state.located) {
    const auto answer =
        std::exchange(motion_, stage.read_members(selection->member.crowd, selection->member.index, 1).value());
    if (!answer || !*answer || (*answer)->empty()) return;
    at = (*answer)->front().transform.position;
    selection->state.located = true;
  }
  const Vec3 before = std::exchange(marked_at_, at).value_or(at);
  DVec3& mark = selection->mark;
  mark = {mark.x + at.x - before.x, mark.y + at.y - before.y, mark.z + at.z - before.z};
}

}  // namespace throng::viewer
