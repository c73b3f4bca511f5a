#include "viewer/interface.hpp"

#include <algorithm>
#include <filesystem>
#include <span>

namespace throng::viewer {
namespace {

enum Font { body_font, title_font, heading_font };
constexpr float body_size = 17;

struct Typeface {
  const char* regular;
  const char* bold;
  float size;  ///< That makes its letters as large as the first one's.
};

/// The first that the machine has is used, or else ImGui's own.
constexpr std::array typefaces{
    Typeface{"/usr/share/fonts/truetype/open-sans/OpenSans-Regular.ttf",
             "/usr/share/fonts/truetype/open-sans/OpenSans-Semibold.ttf", 1},
    Typeface{"/usr/share/fonts/noto/NotoSans-Regular.ttf", "/usr/share/fonts/noto/NotoSans-Bold.ttf", 1},
    Typeface{"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf",
             0.8F},
    Typeface{"C:/Windows/Fonts/segoeui.ttf", "C:/Windows/Fonts/seguisb.ttf", 1},
    Typeface{"/System/Library/Fonts/Supplemental/Arial.ttf", "/System/Library/Fonts/Supplemental/Arial Bold.ttf",
             0.85F},
};
/// Latin, Greek, Cyrillic, and dashes and quotation marks.
constexpr std::array<ImWchar, 7> letters{0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x2026, 0};

std::shared_ptr<const Image> load_fonts(float scale) {
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  fonts.Clear();
  const auto face = std::ranges::find_if(typefaces, [](const Typeface& each) {
    std::error_code ignored;
    return std::filesystem::exists(each.regular, ignored) && std::filesystem::exists(each.bold, ignored);
  });
  for (const auto& [size, bold] : {std::pair(body_size, false), {21.0F, true}, {14.0F, true}}) {
    ImFontConfig config;
    config.OversampleH = 2;
    config.SizePixels = std::round(face != typefaces.end() ? size * scale * face->size : 13 * scale);
    if (face == typefaces.end()) {
      fonts.AddFontDefault(&config);
    } else {
      fonts.AddFontFromFileTTF(bold ? face->bold : face->regular, config.SizePixels, &config, letters.data());
    }
  }
  unsigned char* coverage = nullptr;
  int width = 0;
  int height = 0;
  fonts.GetTexDataAsAlpha8(&coverage, &width, &height);
  Image atlas{static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
  atlas.rgba.resize(4ULL * atlas.width * atlas.height, 255);
  // Blended in linear light, pale letters on a dark card would swell.
  for (size_t i = 0; i < atlas.rgba.size() / 4; ++i)
    atlas.rgba[4 * i + 3] = static_cast<uint8_t>(std::lround(255 * std::pow(coverage[i] / 255.0, 1.5)));
  return std::make_shared<const Image>(std::move(atlas));
}

ImGuiStyle theme(float scale) {
  ImGuiStyle style;
  style.WindowPadding = {14, 11};
  style.WindowRounding = 9;
  style.WindowBorderSize = 0;
  style.ItemSpacing = {5, 3};
  style.ScrollbarSize = 8;
  style.ScaleAllSizes(scale);
  const auto paint = [&](ImGuiCol part, ImU32 colour) { style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour); };
  paint(ImGuiCol_Text, ink::text);
  paint(ImGuiCol_WindowBg, ink::panel);
  paint(ImGuiCol_ScrollbarBg, 0);
  paint(ImGuiCol_ScrollbarGrab, ink::groove);
  return style;
}

void write(const std::string& text, ImU32 colour, Font font) {
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[font]);
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::PushTextWrapPos();
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

/// Room for a widget that draws itself.
struct Area {
  Area(const char* id, float width, float height) {
    clicked = ImGui::InvisibleButton(id, {std::max(width, 1.0F), height});
    hovered = ImGui::IsItemHovered() || ImGui::IsItemActive();
    min = ImGui::GetItemRectMin();
    max = ImGui::GetItemRectMax();
    middle = (min.y + max.y) / 2;
  }

  void label(const std::string& text, float indent, ImU32 colour) const {
    pen.AddText({min.x + indent, middle - ImGui::GetFontSize() / 2}, colour, text.c_str());
  }
  /// With round ends.
  void bar(float from, float to, float thickness, ImU32 colour) const {
    if (to > from)
      pen.AddRectFilled({from, middle - thickness / 2}, {to, middle + thickness / 2}, colour, thickness / 2);
  }

  ImDrawList& pen = *ImGui::GetWindowDrawList();
  ImVec2 min, max;
  float middle;
  bool clicked, hovered;
};

constexpr ImU32 lit_chip = IM_COL32(98, 70, 34, 255);
constexpr ImU32 lit_groove = IM_COL32(78, 86, 104, 255);

}  // namespace

Interface::Interface() {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
}

Interface::~Interface() {
  ImGui::DestroyContext();
}

void Interface::set_scale(float scale) {
  if (scale == scale_) return;
  scale_ = scale;
  atlas_ = load_fonts(scale);
  ImGui::GetStyle() = theme(scale);
  ImGui::GetIO().UserData = &scale_;
}

void Interface::begin_frame(const Input& input, Seconds elapsed) {
  set_scale(std::clamp(input.density * zoom, 0.5F, 5.0F));
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(input.size.x), static_cast<float>(input.size.y)};
  io.DeltaTime = std::max(static_cast<float>(elapsed.count()), 1e-6F);
  if (input.pointer) io.MousePos = {input.pointer->x, input.pointer->y};
  std::ranges::copy(input.buttons, io.MouseDown);
  io.MouseWheel = input.wheel;
  ImGui::NewFrame();
}

Overlay Interface::end_frame() const {
  ImGui::Render();
  Overlay overlay{atlas_};
  const ImDrawData& data = *ImGui::GetDrawData();
  for (int i = 0; i < data.CmdListsCount; ++i) {
    const ImDrawList& list = *data.CmdLists[i];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4 clip = command.ClipRect;
      Overlay::Batch batch{{clip.x, clip.y}, {clip.z, clip.w}};
      batch.vertices.reserve(command.ElemCount);
      for (const ImDrawIdx index : std::span(list.IdxBuffer.Data + command.IdxOffset, command.ElemCount)) {
        const auto& [at, uv, colour] = list.VtxBuffer.Data[command.VtxOffset + index];
        const auto part = [packed = colour](int shift) { return static_cast<uint8_t>(packed >> shift); };
        batch.vertices.push_back(
            {{at.x, at.y},
             {uv.x, uv.y},
             {part(IM_COL32_R_SHIFT), part(IM_COL32_G_SHIFT), part(IM_COL32_B_SHIFT), part(IM_COL32_A_SHIFT)}});
      }
      overlay.batches.push_back(std::move(batch));
    }
  }
  return overlay;
}

float px(float length) {
  return std::round(length * *static_cast<const float*>(ImGui::GetIO().UserData));
}

Card::Card(const char* id, ImVec2 at, ImVec2 anchor, float width, float most_height) {
  ImGui::SetNextWindowPos(at, ImGuiCond_Always, anchor);
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, std::max(most_height, px(40))});
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoSavedSettings);
}

void title(const std::string& text, ImU32 colour) {
  write(text, colour, title_font);
}

void heading(const std::string& text) {
  if (ImGui::GetCursorPosY() > ImGui::GetStyle().WindowPadding.y) ImGui::Dummy({0, px(4)});
  write(text, ink::accent, heading_font);
}

void paragraph(const std::string& text, ImU32 colour) {
  write(text, colour, body_font);
}

void row(const std::string& label, const std::string& value, ImU32 colour) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const float value_from = at.x + width - ImGui::CalcTextSize(value.c_str()).x;
  const ImVec4 room(at.x, at.y, value_from - px(4), at.y + 2 * ImGui::GetFontSize());
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, at, ink::quiet, label.c_str(), nullptr, 0, &room);
  ImGui::GetWindowDrawList()->AddText({value_from, at.y}, colour, value.c_str());
  ImGui::Dummy({width, px(body_size - 1)});
}

bool chip(const std::string& label, bool lit, bool follows) {
  const float width = ImGui::CalcTextSize(label.c_str()).x + 2 * px(8);
  if (follows) {
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
  }
  const Area area(label.c_str(), width, px(24));
  area.bar(area.min.x, area.max.x, px(22), lit ? lit_chip : area.hovered ? ink::groove : IM_COL32(42, 47, 59, 255));
  area.label(label, px(8), lit ? IM_COL32(255, 214, 150, 255) : ink::text);
  return area.clicked;
}

bool toggle(const std::string& label, bool on) {
  const Area area(label.c_str(), ImGui::GetContentRegionAvail().x, px(21));
  area.label(label, 0, area.hovered ? ink::text : ink::quiet);
  area.bar(area.max.x - px(28), area.max.x, px(16), on ? ink::accent : ink::groove);
  area.pen.AddCircleFilled({area.max.x - px(on ? 8 : 20), area.middle}, px(6), on ? ink::panel : ink::quiet);
  return area.clicked;
}

bool play_button(bool paused) {
  const Area area("play", px(20), px(20));
  const ImU32 colour = area.hovered ? ink::accent : ink::text;
  const float left = area.min.x + px(1);
  const float top = area.middle - px(6);
  const float bottom = area.middle + px(6);
  if (paused) {
    area.pen.AddTriangleFilled({left, top}, {left + px(11), area.middle}, {left, bottom}, colour);
  } else {
    for (const float x : {left, left + px(7)}) area.pen.AddRectFilled({x, top}, {x + px(4), bottom}, colour);
  }
  return area.clicked;
}

void progress_bar(float done) {
  const Area area("progress", ImGui::GetContentRegionAvail().x, px(14));
  area.bar(area.min.x, area.max.x, px(4), ink::groove);
  area.bar(area.min.x, std::lerp(area.min.x, area.max.x, std::clamp(done, 0.0F, 1.0F)), px(4), ink::accent);
}

std::optional<Drag> slider(const char* id, double place, float width, float height) {
  const Area area(id, width, height);
  const float from = area.min.x + px(6);
  const float to = std::max(area.max.x - px(6), from + 1);
  std::optional<Drag> drag;
  if (ImGui::IsItemActive() || ImGui::IsItemDeactivated()) {
    place = std::clamp((ImGui::GetIO().MousePos.x - from) / (to - from), 0.0F, 1.0F);
    drag = {place, !ImGui::IsItemActive()};
  }
  const float knob = std::lerp(from, to, static_cast<float>(place));
  area.bar(area.min.x, area.max.x, px(4), area.hovered ? lit_groove : ink::groove);
  area.bar(area.min.x, knob, px(4), ink::accent);
  area.pen.AddCircleFilled({knob, area.middle}, px(6), ink::text);
  return drag;
}

}  // namespace throng::viewer
