#include "viewer/legend.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>

#include "viewer/interface.hpp"

namespace throng::viewer {
namespace {

using glm::dvec2;
using glm::vec4;

vec4 decoded(const uint8_t* rgba) {
  return glm::convertSRGBToLinear(vec4(rgba[0], rgba[1], rgba[2], rgba[3]) / 255.0F);
}

/// The atlas is white, so only its alpha matters.
float coverage_at(const Image& atlas, dvec2 uv) {
  const glm::ivec2 size(atlas.width, atlas.height);
  const dvec2 place = uv * dvec2(size) - 0.5;
  const auto alpha = [&](int right, int down) {
    const glm::ivec2 at = glm::clamp(glm::ivec2(glm::floor(place)) + glm::ivec2(right, down), glm::ivec2(0), size - 1);
    return atlas.rgba[4 * (static_cast<size_t>(at.y) * atlas.width + at.x) + 3] / 255.0;
  };
  const dvec2 part = glm::fract(place);
  return static_cast<float>(
      std::lerp(std::lerp(alpha(0, 0), alpha(1, 0), part.x), std::lerp(alpha(0, 1), alpha(1, 1), part.x), part.y));
}

double cross(dvec2 a, dvec2 b) {
  return a.x * b.y - a.y * b.x;
}

/// As `Renderer::present` would. A pixel on an edge that two triangles share goes to one of them.
void paint_triangle(std::span<const Overlay::Vertex> corners, const Image& atlas, Image& picture) {
  std::array<dvec2, 3> at{};
  std::array<vec4, 3> colours{};
  for (size_t i = 0; i < 3; ++i) {
    at[i] = {corners[i].position.x, corners[i].position.y};
    colours[i] = decoded(corners[i].rgba.data());
  }
  const double area = cross(at[1] - at[0], at[2] - at[0]);
  if (area == 0) return;
  const glm::ivec2 from = glm::max(glm::min(at[0], glm::min(at[1], at[2])), 0.0);
  const glm::ivec2 to =
      glm::min(glm::ceil(glm::max(at[0], glm::max(at[1], at[2]))), dvec2(picture.width, picture.height));
  for (int y = from.y; y < to.y; ++y) {
    for (int x = from.x; x < to.x; ++x) {
      vec4 colour(0);
      dvec2 uv(0);
      bool inside = true;
      for (size_t i = 0; i < 3 && inside; ++i) {
        const dvec2 edge = (at[(i + 2) % 3] - at[(i + 1) % 3]) * glm::sign(area);
        const double share = cross(edge, dvec2(x, y) + 0.5 - at[(i + 1) % 3]) / std::abs(area);
        inside = share > 0 || (share == 0 && std::pair(edge.y, edge.x) > std::pair(0.0, 0.0));
        colour += colours[i] * static_cast<float>(share);
        uv += dvec2(corners[i].uv.x, corners[i].uv.y) * share;
      }
      if (!inside) continue;
      uint8_t* pixel = &picture.rgba[4 * (static_cast<size_t>(y) * picture.width + x)];
      const vec4 mixed = glm::convertLinearToSRGB(glm::mix(decoded(pixel), colour, colour.a * coverage_at(atlas, uv)));
      for (int i = 0; i < 3; ++i) pixel[i] = static_cast<uint8_t>(std::lround(255 * mixed[i]));
    }
  }
}

}  // namespace

void draw_legend(const shows::Legend& legend, glm::vec2 corner) {
  const auto width_of = [](const std::string& text) { return ImGui::CalcTextSize(text.c_str()).x; };
  const float left = corner.x + px(14);
  const float top = corner.y - px(96);
  const float width = std::max({px(220), width_of(legend.title), width_of(legend.remark)});
  ImDrawList& pen = *ImGui::GetBackgroundDrawList();
  pen.AddRectFilled({corner.x, top}, {left + width + px(14), corner.y}, ink::panel, px(9));
  pen.AddText({left, top + px(9)}, ink::text, legend.title.c_str());
  pen.AddText({left, top + px(68)}, ink::text, legend.remark.c_str());

  const auto along = [&](size_t part, size_t whole) {
    return std::round(left + width * static_cast<float>(part) / static_cast<float>(std::max<size_t>(whole, 1)));
  };
  const size_t count = legend.colours.size();
  for (size_t i = 0; i < count; ++i) {
    const uint32_t code = legend.colours[i];
    pen.AddRectFilled({along(i, count), top + px(32)}, {along(i + 1, count), top + px(44)},
                      IM_COL32(code >> 16, code >> 8 & 255, code & 255, 255));
  }
  for (size_t i = 0; i < legend.labels.size(); ++i) {
    const float middle =
        legend.labels.size() == count ? along(2 * i + 1, 2 * count) : along(i, legend.labels.size() - 1);
    const float length = width_of(legend.labels[i]);
    pen.AddText({std::max(std::min(middle - length / 2, left + width - length), left), top + px(46)}, ink::quiet,
                legend.labels[i].c_str());
  }
}

LegendPrinter::LegendPrinter() : interface_(std::make_unique<Interface>()) {}

LegendPrinter::~LegendPrinter() = default;

void LegendPrinter::print(const shows::Legend& legend, Image& picture) {
  const glm::vec2 size(picture.width, picture.height);
  interface_->begin_frame({.size = size, .density = std::min(size.x / 800, size.y / 640)}, {});
  draw_legend(legend, {px(16), size.y - px(16)});
  const Overlay overlay = interface_->end_frame();
  for (const Overlay::Batch& batch : overlay.batches) {
    for (size_t i = 0; i + 3 <= batch.vertices.size(); i += 3)
      paint_triangle(std::span(batch.vertices).subspan(i, 3), *overlay.atlas, picture);
  }
}

}  // namespace throng::viewer
