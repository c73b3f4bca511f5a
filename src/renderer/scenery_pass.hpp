#pragma once

#include "gpu/lighting.hpp"
#include "renderer/hills.hpp"

namespace throng::renderer {

/// Fails, naming the setting, unless the scenery can be drawn.
void check_scenery(const Scenery& scenery);

/// Draws the ground and the sky into a pass that was cleared to the horizon's colour. Returns the number of draws.
uint32_t record_scenery(const gpu::Recorder& recorder, const Scenery& scenery, const Hills& hills,
                        const Viewpoint& viewpoint, std::span<const gpu::Cascade> cascades,
                        const VkDescriptorImageInfo& shadow_maps, const gpu::Target& target);

/// Draws the hills, as they were laid out for `eye`, into a cascade's pass. Returns the number of draws.
uint32_t record_hill_shadows(const gpu::Recorder& recorder, const Hills& hills, dvec3 eye, const gpu::Cascade& cascade,
                             VkFormat depth_format);

/// Draws their depth, id, normal or motion into a pass of one sample that was cleared to zero. `before` is the
/// viewpoint of the frame before. Returns the number of draws.
uint32_t record_scenery_surface(const gpu::Recorder& recorder, const Scenery& scenery, const Hills& hills,
                                const Viewpoint& viewpoint, const Viewpoint& before, const Pass& pass,
                                const gpu::ImageShape& shape);

}  // namespace throng::renderer
