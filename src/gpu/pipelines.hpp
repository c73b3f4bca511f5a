// One layout serves every shader: a single descriptor set, and 128 bytes of push constants.
#pragma once

#include <array>
#include <compare>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <variant>

#include "base/parallel.hpp"
#include "gpu/device.hpp"
#include "kernel/kernel.hpp"
#include "throng/vulkan.hpp"

namespace throng::kernel {
#include "gpu/constants.glsl"
#include "gpu/interface.glsl"
}  // namespace throng::kernel

namespace throng::gpu {

enum class Slot : uint32_t {
  heap = SLOT_HEAP,
  input = SLOT_INPUT,
  view = SLOT_VIEW,
  crowd = SLOT_CROWD,
  storage_0 = SLOT_STORAGE_0,
  storage_1 = SLOT_STORAGE_1,
  storage_2 = SLOT_STORAGE_2,
  storage_3 = SLOT_STORAGE_3,
  texture = SLOT_TEXTURE,
  depth = SLOT_DEPTH,
  storage_0_texels = SLOT_STORAGE_0_TEXELS,  ///< Bound with `storage_0`.
  texture_1 = SLOT_TEXTURE_1,
  texture_2 = SLOT_TEXTURE_2,
  texture_3 = SLOT_TEXTURE_3,
  lights = SLOT_LIGHTS,
  lamp_maps = SLOT_LAMP_MAPS,
  depth_values = SLOT_DEPTH_VALUES,
};

inline constexpr uint32_t binding_count = 19;
inline constexpr uint32_t push_constant_bytes = 128;
inline constexpr VkShaderStageFlags all_stages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;
VkDescriptorType descriptor_type(uint32_t binding);

/// Specialisation constants. The position of each is its id.
struct Variant {
  uint32_t reads_texels = 0;  ///< Filled in from the device.
  uint32_t step = 0;          ///< Which of a shader's several jobs.
  uint32_t eyes = 1;
  uint32_t tracks = 1;
  uint32_t interpolate = 1;
  uint32_t influences = 0;
  uint32_t features = 0;
  uint32_t palettes = 0;
  uint32_t cutout = 0;
  uint32_t output = 0;
  uint32_t cascades = 0;
  uint32_t multisampled = 0;
  uint32_t fog = 0;
  uint32_t shows_levels = 0;
  uint32_t texture_arrays = 0;  ///< For each `MapKind`, a bit for each array that holds such a map.
  uint32_t coverage_samples = 1;
  uint32_t blank_instances = 0;  ///< Filled in from the device.
  uint32_t adjusted = 0;         ///< The kernel's `adjusted_by_` bits.
  uint32_t lights = 0;           ///< Its `lights_` bits,
  uint32_t finish = 0;           ///< and its `finish_` bits.
  uint32_t skinned = 0;          ///< Zero for baked vertices.
  auto operator<=>(const Variant&) const = default;
};

struct Shader {
  Shader() = default;
  template <size_t N>
  Shader(const uint32_t (&spirv)[N]) : words(spirv), count(N) {}
  explicit Shader(std::span<const uint32_t> spirv) : words(spirv.data()), count(spirv.size()) {}
  auto operator<=>(const Shader&) const = default;

  const uint32_t* words = nullptr;
  size_t count = 0;
};

bool is_spirv(std::span<const uint32_t> words);

struct Target {
  VkFormat colour = VK_FORMAT_UNDEFINED;
  VkFormat depth = VK_FORMAT_UNDEFINED;
  uint32_t samples = 1;
  uint32_t view_mask = 0;
  bool reversed_depth = true;
  VkRenderPass render_pass = VK_NULL_HANDLE;
  uint32_t subpass = 0;
  std::array<VkFormat, limits::colour_attachments - 1> more_colours{};  ///< Up to the first that is undefined.
  auto operator<=>(const Target&) const = default;
};

/// The colour attachments that our own shaders write in a pass: 1, 2 or 3.
inline uint32_t attachments_of(const Pass& pass) {
  return pass.surface_format == VK_FORMAT_UNDEFINED ? 1 : pass.has_data ? 3 : 2;
}

inline Target target_of(const Pass& pass, const ViewOptions& view) {
  return {pass.output == Output::depth ? VK_FORMAT_UNDEFINED : pass.colour_format,
          pass.depth_format,
          view.samples,
          view.stereo ? 0b11U : 0U,
          view.reversed_depth,
          pass.render_pass,
          pass.subpass,
          {pass.surface_format, pass.has_data ? VK_FORMAT_R32G32B32A32_SFLOAT : VK_FORMAT_UNDEFINED}};
}

/// As `Variant::finish`.
inline uint32_t finish_of(const Pass& pass, const ViewOptions& view, Matte matte = Matte::none) {
  return (pass.tone_curve ? kernel::finish_tone_curve : 0) |
         (pass.has_data && view.motion ? kernel::finish_motion : 0) |
         (pass.mattes && matte == Matte::hold_out ? kernel::finish_hold_out : 0) |
         (pass.mattes && matte == Matte::shadow_catcher ? kernel::finish_shadow_catcher : 0);
}

enum class Compose {
  opaque,
  darken,    ///< Multiplies what is there, and writes no depth.
  backdrop,  ///< Fills what is still at the far plane.
  overlay,   ///< Blends by its alpha, and ignores depth.
};

/// Viewport, scissor, cull mode and front face are dynamic.
struct Graphics {
  Shader vertex;
  Shader fragment;
  Variant variant;
  Target target;
  Compose compose = Compose::opaque;
  VkPipelineLayout layout = VK_NULL_HANDLE;  ///< Null: the usual one.
  auto operator<=>(const Graphics&) const = default;
};

struct Compute {
  Shader shader;
  Variant variant;
  auto operator<=>(const Compute&) const = default;
};

/// Makes each pipeline when it is first asked for, or ahead of that if it is requested.
class Pipelines {
 public:
  using Description = std::variant<Compute, Graphics>;

  explicit Pipelines(const Device& device);

  VkPipeline get(const Description& description);
  /// `get` adds one to this for each pipeline that it has to make.
  void count_into(std::shared_ptr<uint32_t> count) { count_ = std::move(count); }
  /// A host's shader, with none of our constants. A few that nobody holds are kept, in case they come again.
  [[nodiscard]] std::shared_ptr<const Owned<VkPipeline>> foreign_compute(std::span<const uint32_t> spirv);

  void request(const Description& description);
  /// In the background, a failure is left for `get` to meet again.
  void compile_requested(bool in_background);
  [[nodiscard]] bool all_compiled() const;

  [[nodiscard]] VkDescriptorSetLayout set_layout() const { return set_layout_; }
  [[nodiscard]] VkPipelineLayout layout() const { return layout_; }
  /// The same, with further descriptor sets.
  [[nodiscard]] Owned<VkPipelineLayout> layout_with(std::span<const VkDescriptorSetLayout> more) const;
  /// Waits for any that is being compiled, and starts no more.
  void stop() const { background_.stop(); }

 private:
  class Stages;
  [[nodiscard]] Owned<VkPipeline> make(const VkPipelineShaderStageCreateInfo& stage) const;
  [[nodiscard]] Owned<VkPipeline> make(const Compute& description) const;
  [[nodiscard]] Owned<VkPipeline> make(const Graphics& description) const;
  VkPipeline make_and_keep(const Description& description);
  void compile_next();

  const Device* device_;
  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
  std::shared_ptr<uint32_t> count_;
  std::map<std::vector<uint32_t>, std::shared_ptr<const Owned<VkPipeline>>> foreign_;

  mutable std::mutex mutex_;  ///< For the three below.
  std::map<Description, Owned<VkPipeline>> made_;
  std::set<Description> requested_;
  bool working_ = false;
  Background background_;  ///< Last, so that it stops before the rest goes.
};

}  // namespace throng::gpu
