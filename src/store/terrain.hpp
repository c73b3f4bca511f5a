#pragma once

#include "kernel/kernel.hpp"
#include "store/heap.hpp"
#include "throng/motion.hpp"

namespace throng::store {

/// The stage's one terrain, on the device and the CPU.
class ResidentTerrain {
 public:
  /// Fails, naming the field, unless the terrain is sound.
  ResidentTerrain(Heap& heap, const Terrain& terrain);

  [[nodiscard]] kernel::Ground under(const CrowdOptions& crowd) const;
  [[nodiscard]] kernel::Texels heights() const { return {heights_.at(0).data()}; }
  /// The lowest and the highest, from a crowd's origin.
  [[nodiscard]] vec2 range(const CrowdOptions& crowd) const { return range_ - under(crowd).place.y; }

  /// Only true until its first upload.
  [[nodiscard]] bool is_new() const { return heights_.edited(); }
  void queue_uploads(Heap& heap, const gpu::Recorder& recorder) { heights_.queue_uploads(heap, recorder); }

 private:
  dvec3 origin_;
  kernel::Ground ground_;
  Stream heights_;
  vec2 range_{};
};

}  // namespace throng::store
