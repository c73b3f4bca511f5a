// Draws the members that are near enough to be meshes. Both calls return the number of draws.
#pragma once

#include "draw/job.hpp"

namespace throng::draw {

uint32_t record_meshes(const gpu::Recorder& recorder, const CrowdJob& job, const Pass& pass);
uint32_t record_mesh_blobs(const gpu::Recorder& recorder, const CrowdJob& job, const Pass& pass);

}  // namespace throng::draw
