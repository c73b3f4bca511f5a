// Figures and models, described for people.
#pragma once

#include <string>
#include <vector>

#include "throng/figure.hpp"

namespace throng::cli {

/// One line: its clips, levels, memory and worst error.
std::string summary_of(const Figure& figure);
void print_figure(const Figure& figure);
void print_memory(const FigureMemory& memory);
/// The names that options take: its nodes as a tree, and its materials.
void print_model(const Source& source);
/// For a file that has no mesh to bake.
void print_clips(const Source& source);

// What the JSON says too.

std::string_view name_of(Encoding encoding);
/// Units a second.
float speed_of(const ClipInfo& clip);
/// The furthest that the finest level strays in any clip.
float worst_error(const Figure& figure);
std::vector<bool> find_joints(const Source& source);
uint64_t triangles_of(const Source& source, const Node& node);

}  // namespace throng::cli
