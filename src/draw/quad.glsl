/// The corners, each 0 or 1, of a quad drawn as six vertices.
uvec2 quad_corner(uint vertex) {
  return uvec2(0x16u >> vertex & 1u, 0x34u >> vertex & 1u);
}
