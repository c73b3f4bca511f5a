// How a figure stores its surface.
//
// A vertex:    x, y  texture coordinates    z  colour    w  material | alpha << 16 | role << 24
// and with `feature_second_uv` or `feature_tangents`, another texel:
//              x, y  the second coordinates    z, w  the tangent and the bitangent in the bind pose, or both zero
//
// A material:  x  base colour map | emissive map << 16
//              y  alpha cutoff | see-through << 8 | finish << 16
//              z, w  emissive red, green and blue, and occlusion strength, as halves
//       then:  x  normal map | metallic-roughness map << 16    y  occlusion map | role mask << 16
//              z  normal scale                                 w  the mask's three roles, a byte each
// and with `feature_variant_colours`, a third texel of four floats, which multiply the vertices' colour and alpha.
//
// A swatch:    x  colour, 8 bits a channel | role << 24
//              y  emission, 5:6:5 | finish << 16
//
// A finish is roughness | metalness << 8 | unlit << 15. Roles count from 1; 0 is none.

KERNEL_CONSTANT uint material_see_through = 1u << 8;

// A map is 16 bits: its layer, which coordinates it uses, how it wraps in u and v, and which array has the layer.
KERNEL_CONSTANT uint map_layer_mask = 0xFFu;
KERNEL_CONSTANT uint map_second_uv = 1u << 8;
KERNEL_CONSTANT uint map_wrap_u_shift = 9u;
KERNEL_CONSTANT uint map_wrap_v_shift = 11u;
KERNEL_CONSTANT uint map_array_shift = 13u;
KERNEL_CONSTANT uint max_texture_arrays = 4u;
KERNEL_CONSTANT uint map_present = 1u << 15;
KERNEL_CONSTANT uint wrap_clamp = 1u;
KERNEL_CONSTANT uint wrap_mirror = 2u;

// Shaders are specialised to what a figure uses, since CPU drivers pay for every branch, taken or not.
KERNEL_CONSTANT uint feature_base_map = 1u;
KERNEL_CONSTANT uint feature_gloss = 2u;  // Anything but matt and lit: shine, metal or emission.
KERNEL_CONSTANT uint feature_detail_maps = 4u;
KERNEL_CONSTANT uint feature_role_mask = 8u;
KERNEL_CONSTANT uint feature_second_uv = 16u;
KERNEL_CONSTANT uint feature_mixed_wrap = 32u;  // The maps do not all wrap as the figure's one sampler does.
KERNEL_CONSTANT uint feature_faces_camera = 64u;
KERNEL_CONSTANT uint feature_see_through = 128u;
KERNEL_CONSTANT uint feature_tangents = 256u;
KERNEL_CONSTANT uint feature_variant_colours = 512u;
KERNEL_CONSTANT uint last_feature = feature_variant_colours;

KERNEL_CONSTANT float max_swatch_emission = 4.0f;

KERNEL_FUNCTION uint surface_texels(uint features) {
  return (features & (feature_second_uv | feature_tangents)) != 0u ? 2u : 1u;
}

KERNEL_FUNCTION uint material_texels(uint features) {
  return (features & feature_variant_colours) != 0u ? 3u : 2u;
}

KERNEL_FUNCTION uint map_array(uint map) {
  return (map >> map_array_shift) & (max_texture_arrays - 1u);
}

KERNEL_FUNCTION vec3 look_tint(uvec4 look) {
  return vec3(unpackHalf2x16(look.x), unpackHalf2x16(look.y).x);
}
