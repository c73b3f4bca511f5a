#include "viewer/editor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "throng/formats.hpp"
#include "viewer/interface.hpp"

namespace throng::viewer {
namespace {

constexpr ImU32 floor_ink = IM_COL32(255, 255, 255, 170);
constexpr ImU32 route_ink = IM_COL32(110, 190, 255, 220);

/// The sides that only one triangle has.
std::vector<std::array<DVec3, 2>> rim_of(const Triangles& floor) {
  using Corner = std::array<double, 3>;
  std::vector<std::pair<Corner, Corner>> sides;
  for (const auto& triangle : floor) {
    for (size_t i = 0; i < 3; ++i)
      sides.emplace_back(
          std::minmax({std::bit_cast<Corner>(triangle[i]), std::bit_cast<Corner>(triangle[(i + 1) % 3])}));
  }
  std::ranges::sort(sides);
  std::vector<std::array<DVec3, 2>> rim;
  for (size_t i = 0; i < sides.size(); ++i) {
    if ((i == 0 || sides[i - 1] != sides[i]) && (i + 1 == sides.size() || sides[i + 1] != sides[i]))
      rim.push_back({std::bit_cast<DVec3>(sides[i].first), std::bit_cast<DVec3>(sides[i].second)});
  }
  return rim;
}

/// At the given height, or else at that of the floor near their middle.
std::vector<DVec3> lifted(std::span<const DVec2> points, std::optional<double> height, const Triangles& floor) {
  glm::dvec2 middle(0);
  for (const auto [x, y] : points) middle += glm::dvec2(x, y) / static_cast<double>(points.size());
  const auto away = [&](const auto& triangle) { return glm::distance(middle, {triangle[0].x, triangle[0].y}); };
  const double z = height ? *height : floor.empty() ? 0 : std::ranges::min(floor, {}, away)[0].z;
  std::vector<DVec3> all;
  for (const auto [x, y] : points) all.push_back({x, y, z});
  return all;
}

ImVec2 on_screen(glm::dvec2 point) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  return {size.x / 2 + size.y * static_cast<float>(point.x), size.y / 2 + size.y * static_cast<float>(point.y)};
}

DVec3 in_world(DVec3 plan) {
  return {plan.x, plan.z, -plan.y};
}

}  // namespace

void Editor::follow_show() {
  if (std::exchange(loads_seen_, player_.loads()) == player_.loads()) return;
  const std::optional<walk::Floor>& floor = player_.show()->staged.shot().site().floor;
  floor_ = floor ? floor->triangles() : Triangles();
  strokes_.reset();
}

void Editor::trace_site() {
  const Shot& shot = player_.show()->staged.shot();
  std::vector<Stroke>& strokes = strokes_.emplace();
  for (const auto& [from, to] : rim_of(floor_)) strokes.push_back({{from, to}, floor_ink});
  const std::vector trails = shot.trails().value();
  for (const std::vector<DVec3>& trail : trails) strokes.push_back({trail, route_ink});
  for (const walk::Area& area : shot.site().areas) {
    for (const walk::Polygon& polygon : area.polygons) {
      for (std::vector<DVec2> ring : polygon) {
        ring.push_back(ring.front());
        strokes.push_back({lifted(ring, area.height, floor_), ink::calm});
      }
    }
    if (!area.polygons.empty()) strokes.back().label = area.name;
  }
  for (const walk::Line& line : shot.site().lines)
    strokes.push_back({lifted(line.points, line.height, floor_), ink::alarm, line.name});
}

bool Editor::press(Key key) {
  if (player_.show() == nullptr) return false;
  const Shot& shot = player_.show()->staged.shot();
  bool is_ours = true;
  player_.attempt([&] {
    if (key == Key::site) {
      shows_site_ = !shows_site_;
    } else if (key == Key::draw_area || key == Key::draw_line) {
      sketch_.emplace(key == Key::draw_area ? Sketch::Kind::area : Sketch::Kind::line);
      shows_site_ = true;
    } else if (key == Key::undo && sketch_ && !sketch_->corners.empty()) {
      sketch_->corners.pop_back();
    } else if (key == Key::finish && sketch_ && sketch_->is_whole()) {
      copy(sketch_->finish(shot.site()));
    } else if (key == Key::copy_camera) {
      copy(scene_with(player_.camera(), shot.cameras()));
    } else if (key == Key::save && copied_ && !player_.scene_file().empty()) {
      add_to_scene(player_.scene_file(), *copied_).value();
      copied_.reset();
      message_ = "Added to " + player_.scene_file().filename().string();
    } else if (key == Key::screenshot) {
      save_picture();
    } else if (key == Key::dismiss && player_.error.empty() && (sketch_ || !message_.empty())) {
      sketch_.reset();
      copied_.reset();
      message_.clear();
    } else {
      is_ours = false;
    }
  });
  return is_ours;
}

void Editor::copy(Scene addition) {
  message_ = entries_as_text(addition).value();
  window_.copy(message_);
  copied_ = std::move(addition);
  sketch_.reset();
}

void Editor::save_picture() {
  std::string name;
  for (int number = 1; name.empty() || std::filesystem::exists(name); ++number)
    name = fmt::format("throng-{:04}.png", number);
  write_png(renderer_.picture().value(), name).value();
  copied_.reset();
  message_ = "Saved " + std::filesystem::absolute(name).string();
}

std::optional<DVec3> Editor::aimed() const {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::dvec2 point(io.MousePos.x - io.DisplaySize.x / 2, io.MousePos.y - io.DisplaySize.y / 2);
  return sketch_ && !io.WantCaptureMouse ? sketch_->aim(player_.camera(), point / double{io.DisplaySize.y}, floor_)
                                         : std::nullopt;
}

bool Editor::click() {
  if (const std::optional<DVec3> corner = aimed(); corner && std::ranges::count(sketch_->corners, *corner) == 0)
    sketch_->corners.push_back(*corner);
  return sketch_.has_value();
}

void Editor::draw_tools() {
  heading("SCENE");
  const auto is_drawing = [&](Sketch::Kind kind) { return sketch_ && sketch_->kind == kind; };
  if (chip("Floor and routes", shows_site_, false)) press(Key::site);
  if (chip("Draw area", is_drawing(Sketch::Kind::area), false)) press(Key::draw_area);
  if (chip("Draw line", is_drawing(Sketch::Kind::line), true)) press(Key::draw_line);
  if (chip("Copy camera", false, false)) press(Key::copy_camera);
}

void Editor::draw_stroke(const Stroke& stroke, float width) const {
  ImDrawList& pen = *ImGui::GetBackgroundDrawList();
  for (size_t i = 1; i < stroke.points.size(); ++i) {
    if (const auto ends = project(player_.camera(), in_world(stroke.points[i - 1]), in_world(stroke.points[i])))
      pen.AddLine(on_screen((*ends)[0]), on_screen((*ends)[1]), stroke.colour, width);
  }
  const auto at = stroke.label.empty() ? std::nullopt : project(player_.camera(), in_world(stroke.points.back()));
  if (!at) return;
  const ImVec2 corner = on_screen(*at);
  const ImVec2 size = ImGui::CalcTextSize(stroke.label.c_str());
  pen.AddRectFilled(corner, {corner.x + size.x + px(8), corner.y + size.y + px(2)}, ink::panel, px(4));
  pen.AddText({corner.x + px(4), corner.y}, stroke.colour, stroke.label.c_str());
}

void Editor::draw(float bottom) {
  if (player_.show() == nullptr) return;
  follow_show();
  if (shows_site_ && !strokes_) player_.attempt([&] { trace_site(); });
  for (const Stroke& stroke : shows_site_ ? std::span(*strokes_) : std::span<Stroke>())
    draw_stroke(stroke, px(stroke.colour == floor_ink ? 1 : 2));
  if (sketch_) {
    Stroke stroke{sketch_->corners, ink::accent};
    if (const std::optional<DVec3> next = aimed())
      stroke.points.push_back(*next), stroke.label = fmt::format("{}, {}", next->x, next->y);
    if (sketch_->kind == Sketch::Kind::area && !stroke.points.empty())
      draw_stroke({{stroke.points.front(), stroke.points.back()}, ink::accent}, px(1));
    draw_stroke(stroke, px(3));
  }
  if (sketch_ || !message_.empty()) draw_card(bottom);
}

void Editor::draw_card(float bottom) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const Card card("editor", {size.x - px(12), bottom - px(12)}, {1, 1}, std::min(px(380), size.x - px(24)), size.y / 2);
  if (sketch_)
    return paragraph("Click each corner. Enter finishes, Backspace takes one back, and Esc gives up.", ink::text);
  if (copied_)
    heading(fmt::format("COPIED, FOR \"{}\"", !copied_->areas.empty()   ? "areas"
                                              : !copied_->lines.empty() ? "lines"
                                                                        : "cameras"));
  paragraph(message_, ink::text);
  const bool can_save = copied_ && !player_.scene_file().empty();
  if (can_save && chip("Add to the file (Ctrl+S)", true, false)) press(Key::save);
  if (chip("Close", false, can_save)) copied_.reset(), message_.clear();
}

}  // namespace throng::viewer
