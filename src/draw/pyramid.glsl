// The depth pyramid holds, for ever larger squares of pixels, the least nearness in them. Every level has the
// room and the row length of the finest.

uvec2 view_pixels() {
  return view.cells / view.cells_per_pixel;
}

uvec2 pyramid_size(uint level) {
  return ((view_pixels() - 1u) >> (pyramid_cell_bits + level)) + 1u;
}

uint pyramid_index(uvec2 cell, uint level, uint eye) {
  uvec2 size = pyramid_size(0u);
  return ((level * eye_count + eye) * size.y + cell.y) * size.x + cell.x;
}

float nearness(float depth) {
  return view.reversed_depth != 0u ? depth : -depth;
}
