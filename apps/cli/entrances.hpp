#pragma once

#include "throng/shot.hpp"

namespace throng::cli {

/// Two areas, far apart, between which people can walk. They are on the lowest large part of the floor, since a roof
/// is a floor too.
std::vector<scene::Shape> far_ends(const walk::Floor& floor);

}  // namespace throng::cli
