#pragma once

#include "formats/import.hpp"

namespace throng::formats {

/// Makes opaque what only claims to be see-through, and in a set, makes glass of what is evenly so.
/// Call it once the meshes are read, since vertex colours have alpha too.
void settle_see_through(Import& import);

}  // namespace throng::formats
