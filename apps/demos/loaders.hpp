// Each demo is in the file of its name.
#pragma once

#include "shows/show.hpp"

namespace throng::demos {

shows::Staging load_stadium(const shows::Wishes& wishes, const shows::Loading& loading);
shows::Staging load_battle(const shows::Wishes& wishes, const shows::Loading& loading);
shows::Staging load_horde(const shows::Wishes& wishes, const shows::Loading& loading);
shows::Staging load_reef(const shows::Wishes& wishes, const shows::Loading& loading);
shows::Staging load_valley(const shows::Wishes& wishes, const shows::Loading& loading);
shows::Staging load_bench(const shows::Wishes& wishes, const shows::Loading& loading);

}  // namespace throng::demos
