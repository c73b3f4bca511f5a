#include "renderer/scenery_pass.hpp"

#include <shaders/scenery_frag.hpp>
#include <shaders/scenery_vert.hpp>

#include "base/failure.hpp"

namespace throng::renderer {
namespace {

// As in scenery.glsl and its shaders.
enum Step : uint32_t { flat_ground, textured_ground, sky };
constexpr double texture_period = 4096;
constexpr uint32_t ground_quads = 5;

struct SceneryRecord {
  std::array<mat4, 2> clip_from_local;
  std::array<mat4, 2> local_from_clip;
  vec4 ground_square;
  vec4 ground_colour;
  vec4 grain;
  vec4 zenith;
  vec4 horizon;
  kernel::LightRecord light;
};

SceneryRecord make_record(const Scenery& scenery, const Viewpoint& viewpoint, std::span<const gpu::Cascade> cascades) {
  const dvec3 eye = to_glm(viewpoint.origin);
  SceneryRecord record{.zenith = to_glm(scenery.zenith),
                       .horizon = to_glm(scenery.horizon),
                       .light = gpu::make_light_record(scenery.lighting, cascades, eye)};
  for (size_t i = 0; i < 2; ++i) {
    const glm::dmat4 clip =
        gpu::clip_from(viewpoint, i == 0 ? viewpoint.eye : viewpoint.right_eye.value_or(viewpoint.eye), eye);
    record.clip_from_local[i] = clip;
    record.local_from_clip[i] = glm::inverse(clip);
  }
  if (const auto& ground = scenery.ground) {
    const dvec3 centre = to_glm(ground->centre) - eye;
    const glm::dvec2 middle(centre.x, centre.z);
    record.ground_square = vec4(middle - ground->side / 2.0, middle + ground->side / 2.0);
    record.ground_colour = vec4(vec3(to_glm(ground->colour)), centre.y);
    if (ground->grain > 0)
      record.grain = vec4(glm::mod(-middle / double{ground->grain}, texture_period), 1 / ground->grain, 0);
  }
  return record;
}

}  // namespace

void check_scenery(const Scenery& scenery) {
  const Ground ground = scenery.ground.value_or(Ground{});
  if (!is_finite(to_glm(scenery.zenith) + to_glm(scenery.horizon) + to_glm(ground.colour)) ||
      !is_finite(to_glm(ground.centre))) {
    fail(ErrorCode::invalid_argument, "the scenery's colours and the ground's centre must be finite");
  }
  if (!(ground.side > 0 && ground.grain >= 0 && std::isfinite(ground.side + ground.grain))) {
    fail(ErrorCode::invalid_argument, "the ground's side must be above 0 and its grain 0 or more, not {} and {}",
         ground.side, ground.grain);
  }
}

uint32_t record_scenery(const gpu::Recorder& recorder, const Scenery& scenery, const Viewpoint& viewpoint,
                        std::span<const gpu::Cascade> cascades, const VkDescriptorImageInfo& shadow_maps,
                        const gpu::Target& target) {
  recorder.bind(VK_PIPELINE_BIND_POINT_GRAPHICS,
                {{gpu::Slot::view, recorder.uniform(make_record(scenery, viewpoint, cascades))},
                 {gpu::Slot::depth, shadow_maps}});
  uint32_t draws = 0;
  const auto draw = [&](Step step, gpu::Compose compose) {
    const gpu::Variant variant{.step = step,
                               .eyes = viewpoint.right_eye ? 2U : 1U,
                               .cascades = step == sky ? 0 : static_cast<uint32_t>(cascades.size()),
                               .multisampled = target.samples > 1,
                               .fog = scenery.lighting.fog.has_value()};
    recorder.use_graphics({shaders::scenery_vert, shaders::scenery_frag, variant, target, compose});
    recorder.vk.vkCmdDraw(recorder.commands, 6 * (step == sky ? 1 : ground_quads), variant.eyes, 0,
                          0);  // See blank_instances.
    ++draws;
  };
  if (scenery.ground) draw(scenery.ground->grain > 0 ? textured_ground : flat_ground, gpu::Compose::opaque);
  if (scenery.zenith != scenery.horizon) draw(sky, gpu::Compose::backdrop);
  return draws;
}

}  // namespace throng::renderer
