// An entry of the list of what to resolve: one tile, or the square of tiles that starts at it.

uint pack_tiles(uvec2 tile, bool is_square) {
  return tile.x | tile.y << 15 | uint(is_square) << 30;
}

/// In cells. `corner` is 0 or 1 along each side.
uvec2 corner_of_tiles(uint entry, uvec2 corner) {
  return ((uvec2(entry, entry >> 15) & 0x7FFFu) + corner * (entry >> 30 != 0u ? tiles_across_square : 1u)) * tile_side;
}
