// What a renderer needs to show its pictures in the host's window. It names no window library.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "throng/image.hpp"
#include "throng/vulkan.hpp"

namespace throng {

/// The window must outlive the renderer.
struct WindowLoan {
  std::vector<std::string> extensions;  ///< The instance's, that the window's surface needs.
  std::function<VkResult(VkInstance, VkSurfaceKHR*)> create_surface;  ///< The renderer destroys it.
};

/// Flat triangles, such as an immediate-mode interface makes. They are blended in order, in linear light.
struct Overlay {
  struct Vertex {
    Vec2 position;                  ///< Pixels from the window's top left.
    Vec2 uv;                        ///< In the atlas, from 0 to 1.
    std::array<uint8_t, 4> rgba{};  ///< In sRGB. It multiplies the atlas.
  };
  struct Batch {
    Vec2 clip_min, clip_max;       ///< Nothing is drawn outside these pixels.
    std::vector<Vertex> vertices;  ///< Three to a triangle.
  };

  std::shared_ptr<const Image> atlas;  ///< In sRGB. It is uploaded only when the pointer changes.
  std::vector<Batch> batches;
};

}  // namespace throng
