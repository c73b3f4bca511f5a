#include "gpu/pipelines.hpp"

#include <algorithm>
#include <vector>

#include "base/failure.hpp"

namespace throng::gpu {
namespace {

// clang-format off
static_assert(offsetof(Variant, reads_texels) == 4 * kernel::constant_reads_texels);
static_assert(offsetof(Variant, step) == 4 * kernel::constant_step);
static_assert(offsetof(Variant, eyes) == 4 * kernel::constant_eyes);
static_assert(offsetof(Variant, tracks) == 4 * kernel::constant_tracks);
static_assert(offsetof(Variant, interpolate) == 4 * kernel::constant_interpolate);
static_assert(offsetof(Variant, influences) == 4 * kernel::constant_influences);
static_assert(offsetof(Variant, features) == 4 * kernel::constant_features);
static_assert(offsetof(Variant, palettes) == 4 * kernel::constant_palettes);
static_assert(offsetof(Variant, cutout) == 4 * kernel::constant_cutout);
static_assert(offsetof(Variant, output) == 4 * kernel::constant_output);
static_assert(offsetof(Variant, cascades) == 4 * kernel::constant_cascades);
static_assert(offsetof(Variant, multisampled) == 4 * kernel::constant_multisampled);
static_assert(offsetof(Variant, fog) == 4 * kernel::constant_fog);
static_assert(offsetof(Variant, shows_levels) == 4 * kernel::constant_shows_levels);
static_assert(offsetof(Variant, texture_arrays) == 4 * kernel::constant_texture_arrays);
static_assert(offsetof(Variant, coverage_samples) == 4 * kernel::constant_coverage_samples);
static_assert(offsetof(Variant, blank_instances) == 4 * kernel::constant_blank_instances);
static_assert(offsetof(Variant, adjusted) == 4 * kernel::constant_adjusted);
static_assert(offsetof(Variant, lights) == 4 * kernel::constant_lights);
static_assert(offsetof(Variant, finish) == 4 * kernel::constant_finish);
static_assert(offsetof(Variant, skinned) == 4 * kernel::constant_skinned);
static_assert(static_cast<uint32_t>(Output::colour) == kernel::output_colour);
static_assert(static_cast<uint32_t>(Output::depth) == kernel::output_depth);
static_assert(static_cast<uint32_t>(Output::id) == kernel::output_id);
static_assert(static_cast<uint32_t>(Output::normal) == kernel::output_normal);
static_assert(static_cast<uint32_t>(Output::motion) == kernel::output_motion);
// clang-format on

bool has_stencil(VkFormat format) {
  return format >= VK_FORMAT_D16_UNORM_S8_UINT && format <= VK_FORMAT_D32_SFLOAT_S8_UINT;
}

VkPipelineDepthStencilStateCreateInfo depth_state(const Graphics& description) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = description.compose != Compose::overlay,
          .depthWriteEnable = description.compose == Compose::opaque,
          // Equal depths pass, so that a colour pass can follow a depth pass.
          .depthCompareOp =
              description.target.reversed_depth ? VK_COMPARE_OP_GREATER_OR_EQUAL : VK_COMPARE_OP_LESS_OR_EQUAL};
}

VkPipelineColorBlendAttachmentState blend_state(Compose compose) {
  const bool by_alpha = compose == Compose::overlay;
  return {.blendEnable = by_alpha || compose == Compose::darken,
          .srcColorBlendFactor = by_alpha ? VK_BLEND_FACTOR_SRC_ALPHA : VK_BLEND_FACTOR_ZERO,
          .dstColorBlendFactor = by_alpha ? VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA : VK_BLEND_FACTOR_SRC_COLOR,
          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ZERO,
          .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
          .colorWriteMask = 0xF};
}

}  // namespace

bool is_spirv(std::span<const uint32_t> words) {
  constexpr size_t header_words = 5;
  return words.size() > header_words && words[0] == 0x07230203;
}

VkDescriptorType descriptor_type(uint32_t binding) {
  switch (static_cast<Slot>(binding)) {
    case Slot::heap:
    case Slot::input:
    case Slot::storage_0_texels:
    case Slot::lights:
      return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    case Slot::view:
    case Slot::crowd:
      return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case Slot::texture:
    case Slot::texture_1:
    case Slot::texture_2:
    case Slot::texture_3:
    case Slot::depth:
    case Slot::lamp_maps:
    case Slot::depth_values:
      return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    default:
      return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
}

/// The shader stages of one pipeline, and all that they point to.
class Pipelines::Stages {
 public:
  Stages(const Device& device, const Variant& variant) : device_(device), variant_(variant) {
    variant_.reads_texels = device.reads_texels;
    variant_.blank_instances = device.blank_instances(variant.eyes);
    for (uint32_t i = 0; i < entries_.size(); ++i) entries_[i] = {i, 4 * i, 4};
    constants_ = {static_cast<uint32_t>(entries_.size()), entries_.data(), sizeof variant_, &variant_};
  }

  void add(VkShaderStageFlagBits stage, Shader shader) {
    if (shader.words == nullptr) return;
    const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * shader.count,
                                        shader.words};
    modules_.push_back(
        device_.make(device_.vk.vkCreateShaderModule, device_.vk.vkDestroyShaderModule, code, "load a shader"));
    infos.push_back(
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, modules_.back(), "main", &constants_});
  }

  std::vector<VkPipelineShaderStageCreateInfo> infos;

 private:
  const Device& device_;
  Variant variant_;
  std::array<VkSpecializationMapEntry, sizeof(Variant) / 4> entries_{};
  VkSpecializationInfo constants_{};
  std::vector<Owned<VkShaderModule>> modules_;
};

Pipelines::Pipelines(const Device& device) : device_(&device) {
  std::array<VkDescriptorSetLayoutBinding, binding_count> bindings{};
  for (uint32_t i = 0; i < binding_count; ++i) bindings[i] = {i, descriptor_type(i), 1, all_stages};
  set_layout_ = device.make(device.vk.vkCreateDescriptorSetLayout, device.vk.vkDestroyDescriptorSetLayout,
                            VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                            nullptr, 0, binding_count, bindings.data()},
                            "create a descriptor set layout");
  layout_ = layout_with({});
}

Owned<VkPipelineLayout> Pipelines::layout_with(std::span<const VkDescriptorSetLayout> more) const {
  std::vector<VkDescriptorSetLayout> sets(1, set_layout_);
  sets.insert(sets.end(), more.begin(), more.end());
  const VkPushConstantRange constants{all_stages, 0, push_constant_bytes};
  const VkPipelineLayoutCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        nullptr,
                                        0,
                                        static_cast<uint32_t>(sets.size()),
                                        sets.data(),
                                        1,
                                        &constants};
  return device_->make(device_->vk.vkCreatePipelineLayout, device_->vk.vkDestroyPipelineLayout, info,
                       "create a pipeline layout");
}

VkPipeline Pipelines::make_and_keep(const Description& description) {
  Owned<VkPipeline> pipeline = std::visit([&](const auto& kind) { return make(kind); }, description);
  const std::scoped_lock lock(mutex_);
  requested_.erase(description);
  // The other thread may have made it meanwhile.
  return made_.try_emplace(description, std::move(pipeline)).first->second;
}

VkPipeline Pipelines::get(const Description& description) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = made_.find(description); found != made_.end()) return found->second;
  }
  if (count_) ++*count_;
  return make_and_keep(description);
}

void Pipelines::request(const Description& description) {
  const std::scoped_lock lock(mutex_);
  if (!made_.contains(description)) requested_.insert(description);
}

bool Pipelines::all_compiled() const {
  const std::scoped_lock lock(mutex_);
  return requested_.empty();
}

void Pipelines::compile_next() {
  std::unique_lock lock(mutex_);
  working_ = !requested_.empty();
  if (!working_) return;
  const Description next = *requested_.begin();
  lock.unlock();
  static_cast<void>(guarded([&] { make_and_keep(next); }));
  lock.lock();
  requested_.erase(next);
  background_.post([this] { compile_next(); });
}

void Pipelines::compile_requested(bool in_background) {
  std::unique_lock lock(mutex_);
  if (!in_background) {
    const std::set<Description> requested = requested_;
    lock.unlock();
    for (const Description& description : requested) get(description);
  } else if (!requested_.empty() && !std::exchange(working_, true)) {
    background_.post([this] { compile_next(); });
  }
}

Owned<VkPipeline> Pipelines::make(const Compute& description) const {
  Stages stages(*device_, description.variant);
  stages.add(VK_SHADER_STAGE_COMPUTE_BIT, description.shader);
  return make(stages.infos[0]);
}

std::shared_ptr<const Owned<VkPipeline>> Pipelines::foreign_compute(std::span<const uint32_t> spirv) {
  constexpr size_t most_kept = 16;
  std::vector<uint32_t> words(spirv.begin(), spirv.end());
  if (const auto found = foreign_.find(words); found != foreign_.end()) return found->second;
  if (foreign_.size() >= most_kept)
    std::erase_if(foreign_, [](const auto& entry) { return entry.second.use_count() == 1; });
  Stages stages(*device_, {});
  stages.add(VK_SHADER_STAGE_COMPUTE_BIT, Shader(spirv));
  stages.infos[0].pSpecializationInfo = nullptr;
  auto made = std::make_shared<const Owned<VkPipeline>>(make(stages.infos[0]));
  return foreign_[std::move(words)] = std::move(made);
}

Owned<VkPipeline> Pipelines::make(const VkPipelineShaderStageCreateInfo& stage) const {
  const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0, stage, layout_};
  VkPipeline made = VK_NULL_HANDLE;
  check(device_->vk.vkCreateComputePipelines(device_->loan.device, device_->loan.pipeline_cache, 1, &info, nullptr,
                                             &made),
        "create a compute pipeline");
  device_->name(made, "compute");
  return {device_->loan.device, made, device_->vk.vkDestroyPipeline};
}

Owned<VkPipeline> Pipelines::make(const Graphics& description) const {
  Stages stages(*device_, description.variant);
  stages.add(VK_SHADER_STAGE_VERTEX_BIT, description.vertex);
  stages.add(VK_SHADER_STAGE_FRAGMENT_BIT, description.fragment);
  const Target& target = description.target;
  std::array<VkFormat, limits::colour_attachments> formats{target.colour};
  std::ranges::copy(target.more_colours, formats.begin() + 1);
  const auto colours = static_cast<uint32_t>(std::ranges::find(formats, VK_FORMAT_UNDEFINED) - formats.begin());
  const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                nullptr,
                                                target.view_mask,
                                                colours,
                                                formats.data(),
                                                target.depth,
                                                has_stencil(target.depth) ? target.depth : VK_FORMAT_UNDEFINED};
  const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = static_cast<VkSampleCountFlagBits>(target.samples)};
  const VkPipelineDepthStencilStateCreateInfo depth = depth_state(description);
  std::array<VkPipelineColorBlendAttachmentState, limits::colour_attachments> attachments{};
  // What only darkens leaves the other attachments to the surface behind it.
  if (description.compose != Compose::darken) attachments.fill(blend_state(description.compose));
  attachments[0] = blend_state(description.compose);
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = colours,
                                                  .pAttachments = attachments.data()};
  const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_CULL_MODE,
                          VK_DYNAMIC_STATE_FRONT_FACE};
  const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0,
                                                 states.size(), states.data()};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = target.render_pass != VK_NULL_HANDLE ? nullptr : &rendering,
      .stageCount = static_cast<uint32_t>(stages.infos.size()),
      .pStages = stages.infos.data(),
      .pVertexInputState = &input,
      .pInputAssemblyState = &assembly,
      .pViewportState = &viewport,
      .pRasterizationState = &raster,
      .pMultisampleState = &multisample,
      .pDepthStencilState = &depth,
      .pColorBlendState = &blend,
      .pDynamicState = &dynamic,
      .layout = description.layout != VK_NULL_HANDLE ? description.layout : layout(),
      .renderPass = target.render_pass,
      .subpass = target.subpass};
  VkPipeline made = VK_NULL_HANDLE;
  check(device_->vk.vkCreateGraphicsPipelines(device_->loan.device, device_->loan.pipeline_cache, 1, &info, nullptr,
                                              &made),
        "create a graphics pipeline");
  device_->name(made, "graphics");
  return {device_->loan.device, made, device_->vk.vkDestroyPipeline};
}

}  // namespace throng::gpu
