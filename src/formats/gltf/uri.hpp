#pragma once

#include <string_view>
#include <vector>

#include "formats/import.hpp"

namespace throng::formats::gltf {

/// The content of a data URI, or of a file near the model. Any other URI is refused.
std::vector<uint8_t> read_uri(const Import& import, std::string_view uri);

/// Notes the file of a URI that need not be read, since no output may replace it either.
void note_uri(const Import& import, std::string_view uri);

}  // namespace throng::formats::gltf
