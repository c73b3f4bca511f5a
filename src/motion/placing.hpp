// Works out where members are on the device, for crowds whose members travel or are carried.
#pragma once

#include <functional>

#include "store/store.hpp"

namespace throng::motion {

/// How one camera sees a crowd that carries others. They follow the pose that it draws.
struct Watcher {
  dvec3 eye;
  bool perspective = true;
  kernel::CullRecord cull{};
};
using WatchersOf = std::function<std::vector<Watcher>(const store::Crowd&)>;

/// After the crowds that carry it. It ends with a barrier, if it does anything.
void record_placing(const gpu::Recorder& recorder, const store::Store& store, const store::Crowd& crowd,
                    const WatchersOf& watchers_of);

/// What a shader that includes placing.glsl is told first.
struct Stretch {
  uint32_t base = 0;  ///< The member that the binding starts with.
  uint32_t first = 0;
  uint32_t end = 0;
};

/// Cuts members `first` up to `end` into stretches whose live placements one binding reaches.
void for_each_stretch(const store::Store& store, const store::Crowd& crowd, uint32_t first, uint32_t end,
                      const std::function<void(const Stretch&, const gpu::Slice& live)>& visit);

}  // namespace throng::motion
