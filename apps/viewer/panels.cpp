#include "viewer/panels.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "shows/numbers.hpp"
#include "viewer/interface.hpp"
#include "viewer/legend.hpp"

namespace throng::viewer {
namespace {

using shows::with_commas;

constexpr float margin = 12;
constexpr float card_width = 220;
constexpr size_t most_warnings = 4;

std::string capitalised(std::string name) {
  if (!name.empty()) name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
  return name;
}

/// A name such as "far_members", as a label.
std::string spelled(std::string name) {
  std::ranges::replace_if(
      name, [](char mark) { return mark == '_' || mark == '-'; }, ' ');
  return capitalised(std::move(name));
}

std::string number(double value) {
  const bool is_count = value >= 0 && value < 1e18 && value == std::floor(value);
  return is_count ? with_commas(static_cast<uint64_t>(value)) : fmt::format("{:.2f}", value);
}

std::string clock_face(Seconds time) {
  const int64_t tenths = std::llround(10 * time.count());
  return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

void draw_facts(const shows::Show& show) {
  for (const auto& [name, value] : show.facts()) row(spelled(name), number(value));
}

/// A bar for each recent frame, and a line at the budget.
void draw_history(const FrameWatch& watch) {
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(26)});
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  double top_ms = 2 * watch.budget_ms();
  for (const FrameWatch::Frame& frame : watch.recent()) top_ms = std::max(top_ms, frame.wall_ms);
  const auto height_of = [&](double ms) {
    return std::floor(std::lerp(max.y - 1, min.y, static_cast<float>(ms / top_ms)));
  };
  ImDrawList& pen = *ImGui::GetWindowDrawList();
  const float step = (max.x - min.x) / FrameWatch::remembered;
  float x = max.x - step * static_cast<float>(watch.recent().size());
  for (const FrameWatch::Frame& frame : watch.recent()) {
    pen.AddRectFilled({x, height_of(frame.wall_ms)}, {x + step, max.y},
                      watch.is_over_budget(frame.wall_ms) ? IM_COL32(168, 104, 92, 255) : ink::calm);
    x += step;
  }
  pen.AddRectFilled({min.x, height_of(watch.budget_ms())}, {max.x, height_of(watch.budget_ms()) + 1}, ink::quiet);
}

void draw_mark(const Camera& camera, DVec3 place) {
  const std::optional<glm::dvec2> at = project(camera, place);
  if (!at) return;
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const ImVec2 centre(size.x / 2 + size.y * static_cast<float>(at->x), size.y / 2 + size.y * static_cast<float>(at->y));
  ImGui::GetBackgroundDrawList()->AddCircle(centre, px(11), ink::panel, 0, px(5));
  ImGui::GetBackgroundDrawList()->AddCircle(centre, px(11), ink::accent, 0, px(2));
}

}  // namespace

void Panels::draw(const std::string& picture) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  float bottom = size.y;
  if (const shows::Show* show = player_.show(); show != nullptr && shown) {
    const bool is_recording = show->recorded_from.has_value();
    bottom = draw_timeline();
    const float room = bottom - 2 * px(margin);
    {
      const Card card("show", {px(margin), px(margin)}, {0, 0}, px(card_width), room);
      title(is_recording ? show->title : capitalised(show->title));
      draw_cameras();
      if (!show->controls.empty()) heading("CONTROLS");
      for (const shows::Control& control : show->controls) draw_control(control);
      if (!player_.scene_file().empty()) editor_.draw_tools();
      if (is_recording) draw_facts(*show);
      if (player_.selection) draw_selection(*player_.selection);
    }
    if (profiles() && size.x >= px(2 * card_width + 3 * margin)) {
      const Card card("readings", {size.x - px(margin), px(margin)}, {1, 0}, px(card_width), room);
      draw_times();
      if (watch_.lately() && !player_.replaying()) draw_work(picture);
    }
  }
  if (const auto legend = player_.show() != nullptr ? player_.show()->legend() : std::nullopt)
    draw_legend(*legend, {px(margin), bottom - px(margin)});
  editor_.draw(bottom);
  draw_notices();
}

float Panels::draw_timeline() {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const Card card("timeline", {size.x / 2, size.y - px(margin)}, {0.5F, 1}, std::min(size.x - 2 * px(margin), px(720)),
                  size.y);
  if (play_button(player_.paused)) player_.paused = !player_.paused;
  // A show plays on past its end, and the timeline grows by a whole length at a time.
  const std::optional<Seconds> recorded_from = player_.show()->recorded_from;
  const Seconds length = std::max(player_.show()->duration, Seconds(recorded_from ? 0.1 : 1));
  const Seconds span = scrubbed_span_.value_or(length * std::max(std::ceil(player_.time() / length), 1.0));
  ImGui::SameLine();
  const std::optional<Drag> drag =
      slider("time", player_.time() / span, ImGui::GetContentRegionAvail().x - px(104), px(20));
  if (drag) player_.seek(drag->place * span);
  scrubbed_span_ = drag && !drag->released ? std::optional(span) : std::nullopt;
  ImGui::SameLine();
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(1));
  if (const std::optional<float> done = player_.replaying()) {
    row("", fmt::format("Replaying {:.0f}%", 100 * *done), ink::accent);
  } else {
    // Nobody reads a clock that counts from 1970, or from before zero, in minutes.
    const Seconds start = recorded_from >= Seconds(0) && recorded_from < Seconds(3600) ? *recorded_from : Seconds{};
    row("", clock_face(start + player_.time()) + " / " + clock_face(start + span));
  }
  if (size.x >= px(720 + 2 * margin)) {
    paragraph(player_.camera_mode() == Pilot::Mode::fly ? "Drag: look  ·  Wheel: speed  ·  WASD, Q, E: fly  ·  F: "
                                                          "orbit  ·  P: profiler  ·  F12: screenshot  ·  Tab: hide"
                                                        : "Drag: orbit  ·  Wheel: zoom  ·  WASD: move  ·  F: fly  ·  "
                                                          "P: profiler  ·  F12: screenshot  ·  Tab: hide");
  }
  return ImGui::GetWindowPos().y;
}

void Panels::draw_cameras() {
  heading("CAMERA");
  const std::vector<shows::NamedCamera>& cameras = player_.show()->cameras;
  const std::optional<Pilot::Mode> mode = player_.camera_mode();
  for (size_t i = 0; i < cameras.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (chip(spelled(cameras[i].name), !mode && player_.camera_index() == i, i > 0)) player_.follow_camera(i);
    ImGui::PopID();
  }
  if (chip("Orbit", mode == Pilot::Mode::orbit, false)) player_.take_camera(Pilot::Mode::orbit);
  if (chip("Fly", mode == Pilot::Mode::fly, true)) player_.take_camera(Pilot::Mode::fly);
}

void Panels::draw_control(const shows::Control& control) {
  const int64_t value = control.get();
  if (control.kind == shows::Control::Kind::toggle) {
    if (toggle(control.label, value != 0)) player_.set(control.name, value != 0 ? 0 : 1);
    return;
  }
  const bool proposed = proposal_ && proposal_->first == control.name;
  row(control.label, number(static_cast<double>(proposed ? proposal_->second : value)),
      proposed ? ink::accent : ink::text);
  if (proposed) proposal_.reset();
  const std::optional<Drag> drag =
      slider(control.name.c_str(), slider_place(control, value), ImGui::GetContentRegionAvail().x, px(16));
  if (!drag) return;
  const int64_t wanted = slider_value(control, drag->place);
  // One that spans millions would do a great deal of work on the way.
  if (control.kind == shows::Control::Kind::logarithmic_slider && !drag->released) {
    proposal_ = {control.name, wanted};
  } else if (wanted != value) {
    player_.set(control.name, wanted);
  }
}

void Panels::draw_times() {
  heading("FRAME");
  const std::optional<FrameWatch::Frame> lately = watch_.lately();
  row("Wall", lately ? fmt::format("{:.0f} fps  ·  {}", 1000 / lately->wall_ms, milliseconds(lately->wall_ms)) : dash);
  row("GPU", lately ? milliseconds(lately->gpu_ms) : dash);
  row("CPU", lately ? milliseconds(lately->cpu_ms) : dash);
  draw_history(watch_);

  heading("SINCE THE LAST CHANGE");
  const ImU32 verdict = watch_.frames_over_budget() > 0 ? ink::alarm : ink::calm;
  row("Worst frame", milliseconds(watch_.worst_ms()));
  row(watch_.refresh_ms ? "Refresh, " + milliseconds(watch_.refresh_ms) : "Refresh, unsynced",
      multiple(watch_.worst_in_refreshes()));
  row("Budget, " + milliseconds(watch_.budget_ms()), multiple(watch_.worst_in_budgets()), verdict);
  row("Over budget", with_commas(watch_.frames_over_budget()) + " of " + with_commas(watch_.frames()), verdict);
  for (const int hz : {30, 60, 120}) {
    const std::string label = std::to_string(hz) + (hz == 30 ? " Hz" : "");
    if (chip(label, std::lround(1000 / watch_.budget_ms()) == hz, hz != 30)) watch_.set_budget(1000.0 / hz);
  }
  if (chip("Reset", false, true)) watch_.reset();
}

void Panels::draw_work(const std::string& picture) {
  const Stage& stage = renderer_.stage();
  const FrameStats& stats = stage.stats();
  uint64_t in_view = 0;
  for (const CrowdStats& crowd : stats.crowds)
    in_view += crowd.view == renderer_.view() && !crowd.over_budget ? crowd.drawn.members : 0;
  heading("WORK");
  row("Memory", fmt::format("{:.1f} MB", static_cast<double>(renderer_.stats().gpu_bytes) / 1e6));
  const bool ready = stage.pipelines_ready();
  row("Pipelines", ready ? "ready" : "compiling", ready ? ink::text : ink::accent);
  row("Figures in view", with_commas(in_view));
  row("Draws", with_commas(renderer_.stats().draws));
  row("Vertices", with_commas(stats.drawn.vertices));
  row("Triangles", with_commas(stats.drawn.triangles));
  row("Points", with_commas(stats.drawn.points));
  draw_facts(*player_.show());
  row("Picture", picture);
  const std::string& device = renderer_.device().name;
  paragraph(device.substr(0, device.find(" (")) + ", " + renderer_.device().kind);
}

void Panels::draw_selection(const Player::Selection& selection) const {
  const auto& [member, state, mark] = selection;
  heading(state.actor ? "ACTOR" : "MEMBER");
  const auto identify = [&](const Member& one) {
    const Result<Identity> who = player_.show()->staged.identify(one);
    return who ? who.value() : Identity{};
  };
  const auto describe = [&](const Member& one) {
    const Identity who = identify(one);
    const std::string owner = !who.name.empty() ? who.name : fmt::format("crowd {}", who.crowd.value_or(0));
    return who.member ? fmt::format("{} of {}", with_commas(*who.member), owner) : std::string(who.kind_name());
  };
  const bool is_equipment = identify(member).kind == Identity::Kind::equipment;
  row("Is", is_equipment ? "equipment" : describe(member));
  const DVec3 at = state.world_position();
  row("At", state.located ? fmt::format("{:.2f}, {:.2f}, {:.2f}", at.x, at.y, at.z) : dash);
  if (state.parent) row("Carried by", describe(*state.parent));
  const Result<Figure> figure = renderer_.stage().figure(member.crowd);
  const std::span<const ClipInfo> clips = figure ? figure.value().clips() : std::span<const ClipInfo>();
  for (const ClipState& clip : state.clips) {
    row(clip.clip < clips.size() ? clips[clip.clip].name : "At rest",
        fmt::format("{:.2f} s  ·  {:.2f}×  ·  {:.0f}%", clip.time.count(), clip.speed, 100 * clip.weight));
  }
  if (!state.hidden) draw_mark(player_.camera(), mark);
}

void Panels::draw_notices() {
  const std::optional<Player::Progress> loading = player_.loading();
  const bool is_empty = player_.show() == nullptr;
  if (!loading && !is_empty && player_.error.empty() && player_.warnings.empty()) return;
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const Card card("notice", {size.x / 2, is_empty ? size.y / 2 : px(margin)}, {0.5F, is_empty ? 0.5F : 0},
                  std::min(px(420), size.x - 2 * px(margin)), size.y - 2 * px(margin));
  if (loading) {
    title("Loading " + loading->title);
    paragraph(loading->step.empty() ? "Reading" : loading->step);
    progress_bar(loading->done);
    if (chip("Cancel", false, false)) player_.cancel_loading();
    return;
  }
  if (!player_.error.empty()) {
    title("That did not work", ink::alarm);
    paragraph(player_.error, ink::text);
  } else if (!is_empty) {
    title("Loaded, with warnings", ink::accent);
    const size_t count = player_.warnings.size();
    for (size_t i = 0; i < std::min(count, most_warnings); ++i) paragraph(player_.warnings[i], ink::text);
    if (count > most_warnings) paragraph(fmt::format("and {} more", count - most_warnings));
  } else {
    title("Nothing is open");
  }
  if (is_empty) {
    paragraph("Drop a model or a scene file on this window.");
  } else if (chip("Dismiss", false, false)) {
    player_.error.clear();
    player_.warnings.clear();
  }
}

}  // namespace throng::viewer
