#include "base/handles.hpp"

#include <atomic>

namespace throng {

uint32_t next_generation() {
  static std::atomic<uint32_t> latest;
  const uint32_t generation = ++latest;
  return generation != 0 ? generation : ++latest;
}

}  // namespace throng
