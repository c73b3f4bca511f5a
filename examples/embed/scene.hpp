// What the engine shows: a yard with two walls, and people in it.
#pragma once

#include <array>
#include <cstring>
#include <glm/gtc/matrix_transform.hpp>

namespace scene {

constexpr uint32_t width = 640;
constexpr uint32_t height = 360;
constexpr uint32_t shadow_size = 2048;

inline const glm::vec3 eye(0, 5, 14);
inline const glm::vec3 target(0, 1, 0);
inline const glm::vec3 sunlight = glm::normalize(glm::vec3(0.75F, -0.5F, -0.45F));
inline const glm::vec3 middle(-27, 0, -31);

using Matrix = std::array<float, 16>;
inline Matrix columns(const glm::mat4& matrix) {
  Matrix numbers{};
  std::memcpy(numbers.data(), &matrix, sizeof numbers);
  return numbers;
}

inline const glm::mat4 y_down = glm::scale(glm::mat4(1), {1, -1, 1});
inline const Matrix camera_view = columns(glm::lookAtRH(eye, target, {0, 1, 0}));
inline const Matrix camera_lens =
    columns(y_down * glm::perspectiveRH_ZO(glm::radians(60.0F), 1.0F * width / height, 0.5F, 500.0F));
inline const Matrix sun_view = columns(glm::lookAtRH(middle - 80.0F * sunlight, middle, {0, 1, 0}));
inline const Matrix sun_lens = columns(glm::orthoRH_ZO(-52.0F, 52.0F, -32.0F, 32.0F, 0.0F, 160.0F));

/// The alpha that each surface leaves in the picture, so that main.cpp can tell them apart.
enum Tag : uint8_t { sky = 0, ground = 60, front_wall = 120, side_wall = 180, member = 255 };

struct Box {
  glm::vec4 min, max, colour;
};
inline const Box yard{{-300, -1, -300, 0}, {300, 0, 300, 0}, {0.2F, 0.26F, 0.11F, float{ground} / 255}};
inline const std::array walls{Box{{-7, 0, 6, 0}, {-1, 3, 6.4F, 0}, {0.55F, 0.25F, 0.16F, float{front_wall} / 255}},
                              Box{{8.8F, 0, -68, 0}, {9.2F, 2.5F, 6, 0}, {0.7F, 0.65F, 0.55F, float{side_wall} / 255}}};

constexpr uint32_t abreast = 60;
constexpr uint32_t people = abreast * abreast;

struct Person {
  float x, z, heading, phase;
};

/// Everyone is behind the front wall, and sunward of the side wall.
inline Person person(uint32_t index) {
  const uint32_t row = index / abreast;
  const float chance = glm::fract(0.618034F * static_cast<float>(index));
  return {8 - 1.2F * static_cast<float>(index % abreast), 4 - 1.2F * static_cast<float>(row) + 0.5F * chance,
          3 * chance - 1.5F, 7 * chance};
}

}  // namespace scene
