#include "throng/renderer.hpp"

#include "base/failure.hpp"
#include "renderer/cascades.hpp"
#include "renderer/queue.hpp"
#include "renderer/scenery_pass.hpp"
#include "renderer/surface_pass.hpp"
#include "renderer/swapchain.hpp"
#include "renderer/vulkan_device.hpp"

namespace throng {
namespace {

using namespace gpu::access;
using renderer::RenderPass;

constexpr VkFormat colour_format = VK_FORMAT_R8G8B8A8_SRGB;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr VkImageLayout drawing = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout sampling = VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
constexpr VkImageLayout discarded = VK_IMAGE_LAYOUT_UNDEFINED;

/// So that any size of picture works with the default options.
StageOptions with_room_for_picture(const RendererOptions& options) {
  // Far members take 8 bytes a sample, in the picture and in its other outputs.
  const uint64_t bytes = 8ULL * options.width * options.height * (options.stereo ? 2 : 1) *
                         (options.occlusion ? 2 : 1) * (options.samples + (options.outputs.empty() ? 0 : 1));
  StageOptions stage = options.stage;
  if (stage.memory_budget_bytes == StageOptions{}.memory_budget_bytes && 4 * bytes > stage.memory_budget_bytes)
    stage.memory_budget_bytes += bytes + bytes / 2;  // The half is for blob shadows.
  return stage;
}

}  // namespace

struct Renderer::State {
  explicit State(const RendererOptions& wanted);

  void resize(uint32_t width, uint32_t height);
  void set_ground(const Ground& ground);
  /// Runs commands that hold the stage's next frame, and tells the stage when they are done.
  void run_frame(const std::function<void(const gpu::Recorder&)>& record);
  void record_frame(const gpu::Recorder& recorder, const Camera& camera, Seconds now);
  std::vector<gpu::Cascade> aim_cascades(const Camera& camera);
  void record_shadow_maps(const gpu::Recorder& recorder, const Camera& camera, std::span<const gpu::Cascade> cascades);
  /// With a ground that reaches the horizon.
  [[nodiscard]] Scenery scenery_from(const Camera& camera) const;
  void record_picture(const gpu::Recorder& recorder, const Viewpoint& viewpoint,
                      std::span<const gpu::Cascade> cascades);
  void check_drawn() const;
  [[nodiscard]] const renderer::SurfacePass& drawn_surfaces() const {
    check_drawn();
    return surfaces;
  }

  RendererOptions options;
  renderer::VulkanDevice device;
  gpu::Context context;
  renderer::Queue queue;
  gpu::ShadowSampling shadow_sampling;
  Stage stage;
  ViewId view;
  ViewId surface_view;  ///< Null with no outputs, and `view` itself where that can draw them.
  ViewOptions cascade_options;
  std::vector<ViewId> cascade_views;
  gpu::DeviceImage colour;
  gpu::DeviceImage samples;  ///< With more than one a pixel, what is drawn into and then averaged into `colour`.
  gpu::DeviceImage depth;
  gpu::DeviceImage shadow_maps;  ///< It has as many layers as any frame has needed.
  std::vector<gpu::Owned<VkImageView>> shadow_layers;
  renderer::SurfacePass surfaces;
  Scenery scenery;
  Scenery shown;  ///< In the frame in hand.
  renderer::Hills hills;
  uint64_t frame = 0;
  bool has_picture = false;
  RendererStats stats;
  std::optional<renderer::Swapchain> swapchain;
};

Renderer::State::State(const RendererOptions& wanted)
    : options(wanted),
      device(options),
      context(device.loan()),
      queue(context),
      shadow_sampling(context.memory),
      stage(Stage::create(device.loan(), with_room_for_picture(options)).value()),
      cascade_options{.width = options.shadow_map_size, .height = options.shadow_map_size, .shadow = true} {
  if (options.cascades > limits::cascades)
    fail(ErrorCode::over_limit, "{} cascades are more than the limit of {}", options.cascades, limits::cascades);
  resize(options.width, options.height);
  for (uint32_t i = 0; i < options.cascades; ++i) cascade_views.push_back(stage.add_view(cascade_options).value());
  if (options.window) swapchain.emplace(context, queue, device.surface());
}

void Renderer::State::resize(uint32_t width, uint32_t height) {
  queue.check_sound();
  RendererOptions sized = options;
  sized.width = width;
  sized.height = height;
  const ViewOptions plain = renderer::SurfacePass::view_options(sized);
  const bool shares_view = options.samples == 1 && !options.occlusion;
  const auto image = [&](VkFormat format, VkImageUsageFlags usage, uint32_t sample_count) {
    return gpu::DeviceImage(context.memory, {format, usage, width, height, options.stereo ? 2U : 1U, 1, sample_count});
  };
  ViewId other_view;
  ViewId other_surface_view;
  const auto remove_others = [&] {
    if (other_view) stage.remove_view(other_view).value();
    if (other_surface_view && other_surface_view != other_view) stage.remove_view(other_surface_view).value();
  };
  try {
    other_view = stage
                     .add_view({.width = width,
                                .height = height,
                                .samples = options.samples,
                                .stereo = options.stereo,
                                .occlusion = options.occlusion,
                                .motion = shares_view && plain.motion})
                     .value();
    if (!options.outputs.empty()) other_surface_view = shares_view ? other_view : stage.add_view(plain).value();
    // Nothing is replaced until all four have been made.
    std::tie(surfaces, colour, samples, depth) = std::tuple(
        renderer::SurfacePass(context.memory, sized),
        image(colour_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, 1),
        options.samples > 1 ? image(colour_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, options.samples)
                            : gpu::DeviceImage(),
        image(depth_format,
              VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | (options.occlusion ? VK_IMAGE_USAGE_SAMPLED_BIT : 0),
              options.samples));
  } catch (...) {
    remove_others();
    throw;
  }
  std::swap(view, other_view);
  std::swap(surface_view, other_surface_view);
  remove_others();
  options = sized;
  has_picture = false;
}

void Renderer::State::set_ground(const Ground& ground) {
  const Ground before = scenery.ground.value_or(Ground{});
  if (ground.terrain == before.terrain && (ground.terrain || ground.centre.y == before.centre.y)) return;
  const auto set_terrain = [&](const Ground& of) {
    return of.terrain ? stage.set_terrain(*of.terrain) : stage.set_terrain({.origin = of.centre});
  };
  set_terrain(ground).value();
  try {
    hills = ground.terrain ? renderer::Hills(context.memory, queue, ground.terrain) : renderer::Hills();
  } catch (...) {
    static_cast<void>(set_terrain(before));  // It fits in the room that it has just left.
    throw;
  }
}

void Renderer::State::run_frame(const std::function<void(const gpu::Recorder&)>& record) {
  ++frame;
  const Result<void> ran = guarded([&] { queue.run(record); });
  // A frame that failed may not have reached the stage.
  const Result<void> done = queue.is_sound() ? stage.frame_done(frame) : Result<void>();
  ran.value();
  done.value();
}

Scenery Renderer::State::scenery_from(const Camera& camera) const {
  Scenery result = scenery;
  if (!result.ground || result.ground->side != unlimited) return result;
  Ground& ground = *result.ground;
  double height = camera.eye.y - ground.centre.y;
  if (hills) {
    const Box box = hills.casters(to_glm(camera.eye)).box;
    height = -std::max(std::abs(box.min.y), std::abs(box.max.y));  // As from below, since hills rise into any ray.
  }
  const double reach = renderer::horizon_reach(camera, options, height);
  const dvec3 away = glm::abs(to_glm(camera.eye) - to_glm(ground.centre));
  ground.side = static_cast<float>(2.01 * (std::max(away.x, away.z) + std::max(reach, 1e3 * camera.near_plane)));
  return result;
}

std::vector<gpu::Cascade> Renderer::State::aim_cascades(const Camera& camera) {
  // An origin that moved with the camera would round the casters' box differently in every frame.
  const dvec3 origin = glm::round(to_glm(camera.eye) / 4096.0) * 4096.0;
  std::vector<gpu::Cascade> cascades;
  std::vector<Casters> casters = stage.casters(to_public(origin));
  if (hills && scenery.ground && hills.has_relief()) casters.push_back(hills.casters(origin));
  for (const Viewpoint& viewpoint : renderer::fit_cascades(camera, options, scenery.lighting, casters, origin)) {
    stage.aim(cascade_views[cascades.size()], viewpoint).value();
    cascades.push_back({viewpoint, cascade_options});
    const float least_scale = std::min(std::abs(viewpoint.eye.projection[0]), std::abs(viewpoint.eye.projection[5]));
    stats.shadow_texels.push_back(2 / (least_scale * static_cast<float>(options.shadow_map_size)));
  }
  if (cascades.size() > shadow_layers.size()) {
    shadow_layers.clear();
    shadow_maps = gpu::DeviceImage(
        context.memory, {depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                         options.shadow_map_size, options.shadow_map_size, static_cast<uint32_t>(cascades.size())});
    for (uint32_t i = 0; i < cascades.size(); ++i) shadow_layers.push_back(shadow_maps.make_view(context.device, i, 1));
  }
  const auto used = std::span(cascade_views).first(cascades.size());
  stage.set_shadow_maps({{shadow_maps.view(), sampling}, {used.begin(), used.end()}}).value();
  return cascades;
}

void Renderer::State::record_shadow_maps(const gpu::Recorder& recorder, const Camera& camera,
                                         std::span<const gpu::Cascade> cascades) {
  if (cascades.empty()) return;
  recorder.transition(shadow_maps, gpu::access::graphics, discarded, attachment, drawing);
  for (size_t i = 0; i < cascades.size(); ++i) {
    const RenderPass pass(recorder, shadow_maps.shape(), {.depth = shadow_layers[i], .clear = Colour{}});
    if (hills && scenery.ground && hills.has_relief())
      stats.draws += renderer::record_hill_shadows(recorder, hills, to_glm(camera.eye), cascades[i], depth_format);
    stage.record_draw(recorder.commands, cascade_views[i], {.output = Output::depth, .depth_format = depth_format})
        .value();
  }
  recorder.transition(shadow_maps, attachment, drawing, gpu::access::graphics, sampling);
}

void Renderer::State::record_picture(const gpu::Recorder& recorder, const Viewpoint& viewpoint,
                                     std::span<const gpu::Cascade> cascades) {
  const bool multisampled = options.samples > 1;
  const Pass pass{Output::colour, colour_format, depth_format};
  const gpu::Target target{colour_format, depth_format, options.samples, options.stereo ? 0b11U : 0U};
  const VkImageView resolved = multisampled ? colour.view() : VK_NULL_HANDLE;
  RenderPass::Attachments attachments{
      multisampled ? samples.view() : colour.view(), options.occlusion ? VK_NULL_HANDLE : resolved, depth.view(),
      Colour{scenery.horizon.r, scenery.horizon.g, scenery.horizon.b}, target.view_mask};
  recorder.transition(colour, attachment | transfer, discarded, attachment, drawing);
  recorder.transition(depth, attachment, discarded, attachment, drawing);
  if (multisampled) recorder.transition(samples, attachment, discarded, attachment, drawing);
  {
    const RenderPass early(recorder, colour.shape(), attachments);
    recorder.cover(options.width, options.height);
    const DepthImage maps{cascades.empty() ? VK_NULL_HANDLE : shadow_maps.view(), sampling};
    stats.draws +=
        renderer::record_scenery(recorder, shown, hills, viewpoint, cascades, shadow_sampling.maps(maps, true), target);
    stage.record_draw(recorder.commands, view, pass).value();
  }
  if (options.occlusion) {
    recorder.transition(depth, attachment, drawing, compute, sampling);
    stage.record_cull_late(recorder.commands, view, {depth.view(), sampling}).value();
    recorder.transition(depth, compute, sampling, attachment, drawing);
    recorder.barrier(attachment, attachment);
    attachments.clear.reset();
    attachments.resolved = resolved;
    const RenderPass late(recorder, colour.shape(), attachments);
    stage.record_draw_late(recorder.commands, view, pass).value();
  }
  recorder.transition(colour, attachment, drawing, transfer, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

void Renderer::State::record_frame(const gpu::Recorder& recorder, const Camera& camera, Seconds now) {
  const Viewpoint viewpoint = renderer::camera_viewpoint(camera, options);
  has_picture = false;
  stats = {};
  const auto start = recorder.frame.mark_time(recorder.commands);
  shadow_sampling.record_setup(recorder);
  std::vector<ViewId> views{view};
  if (surface_view && surface_view != view) views.push_back(surface_view);
  for (const ViewId id : views) stage.aim(id, viewpoint).value();
  stage.record_update(recorder.commands, frame, now).value();

  // After the update, since the casters' box depends on its time.
  const std::vector<gpu::Cascade> cascades = aim_cascades(camera);
  views.insert(views.end(), cascade_views.begin(), cascade_views.begin() + static_cast<ptrdiff_t>(cascades.size()));
  stage.record_cull(recorder.commands, views).value();
  shown = scenery_from(camera);
  if (hills && shown.ground)
    hills.lay_out(recorder, *shown.ground, to_glm(camera.eye),
                  options.height / (2 * renderer::half_tangents(camera, options).y));
  record_shadow_maps(recorder, camera, cascades);
  record_picture(recorder, viewpoint, cascades);
  if (surface_view) stats.draws += surfaces.record(recorder, stage, surface_view, shown, hills, viewpoint);
  recorder.frame.when_done([this, timed = &recorder.frame, start, end = recorder.frame.mark_time(recorder.commands)] {
    stats.gpu_ms = timed->milliseconds_between(start, end);
  });
}

void Renderer::State::check_drawn() const {
  queue.check_sound();
  if (!has_picture) fail(ErrorCode::wrong_order, "there is no picture until a frame has been drawn");
}

Result<Renderer> Renderer::create(const RendererOptions& options) {
  return guarded([&] { return Renderer(std::make_unique<State>(options)); });
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

// clang-format off
Stage& Renderer::stage() { return state_->stage; }
ViewId Renderer::view() const { return state_->view; }
const DeviceInfo& Renderer::device() const { return state_->device.info(); }
const RendererStats& Renderer::stats() const { return state_->stats; }
// clang-format on

Result<void> Renderer::set_scenery(const Scenery& scenery) {
  return guarded([&] {
    renderer::check_scenery(scenery);
    stage().set_lighting(scenery.lighting).value();
    try {
      state_->set_ground(scenery.ground.value_or(Ground{}));
    } catch (...) {
      stage().set_lighting(state_->scenery.lighting).value();
      throw;
    }
    state_->scenery = scenery;
  });
}

Result<void> Renderer::draw(const Camera& camera, Seconds now) {
  return guarded([&] {
    const auto started = std::chrono::steady_clock::now();
    RendererStats& stats = state_->stats;
    state_->run_frame([&](const gpu::Recorder& recorder) {
      state_->record_frame(recorder, camera, now);
      stats.cpu_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count();
    });
    stats.draws += stage().stats().draws;
    stats.gpu_bytes = stage().stats().gpu_bytes + state_->context.memory.device_bytes();
    state_->has_picture = true;
  });
}

Result<void> Renderer::update(Seconds now) {
  return guarded([&] {
    state_->run_frame(
        [&](const gpu::Recorder& recorder) { stage().record_update(recorder.commands, state_->frame, now).value(); });
  });
}

Result<Image> Renderer::picture() {
  return guarded([&] {
    state_->check_drawn();
    const gpu::ImageShape& shape = state_->colour.shape();
    Image image{shape.width * shape.layers, shape.height};
    image.rgba.resize(4ULL * image.width * image.height);
    state_->queue.read_back(state_->colour, std::as_writable_bytes(std::span(image.rgba)));
    return image;
  });
}

Result<void> Renderer::resize(uint32_t width, uint32_t height) {
  return guarded([&] {
    if (width != state_->options.width || height != state_->options.height) state_->resize(width, height);
  });
}

Result<void> Renderer::present(uint32_t width, uint32_t height, const Overlay& overlay) {
  return guarded([&] {
    if (!state_->swapchain) fail(ErrorCode::invalid_argument, "there is no window: set RendererOptions::window");
    state_->swapchain->present({width, height}, state_->has_picture ? &state_->colour : nullptr, overlay);
  });
}

Result<Raster<uint32_t>> Renderer::ids() {
  return guarded([&] { return state_->drawn_surfaces().read_ids(state_->queue); });
}

Result<Raster<float>> Renderer::depths() {
  return guarded([&] { return state_->drawn_surfaces().read_depths(state_->queue); });
}

Result<Raster<float>> Renderer::normals() {
  return guarded([&] { return state_->drawn_surfaces().read_normals(state_->queue); });
}

Result<Raster<float>> Renderer::motion() {
  return guarded([&] { return state_->drawn_surfaces().read_motion(state_->queue); });
}

}  // namespace throng
