// The numbers by which C++ binds and specialises a shader. Like the kernel, this compiles as both languages.

// An array takes two bindings: as a texel buffer, then as a storage buffer.
#define SLOT_HEAP 0
#define SLOT_INPUT 2
#define SLOT_VIEW 4
#define SLOT_CROWD 5
#define SLOT_STORAGE_0 6
#define SLOT_STORAGE_1 7
#define SLOT_STORAGE_2 8
#define SLOT_STORAGE_3 9
#define SLOT_TEXTURE 10
#define SLOT_DEPTH 11
#define SLOT_STORAGE_0_TEXELS 12
#define SLOT_TEXTURE_1 13
#define SLOT_TEXTURE_2 14
#define SLOT_TEXTURE_3 15
#define SLOT_LIGHTS 16
#define SLOT_LAMP_MAPS 17
#define SLOT_DEPTH_VALUES 18

// The specialisation constants, which are the fields of `gpu::Variant`.
KERNEL_CONSTANT uint constant_reads_texels = 0u;
KERNEL_CONSTANT uint constant_step = 1u;
KERNEL_CONSTANT uint constant_eyes = 2u;
KERNEL_CONSTANT uint constant_tracks = 3u;
KERNEL_CONSTANT uint constant_interpolate = 4u;
KERNEL_CONSTANT uint constant_influences = 5u;
KERNEL_CONSTANT uint constant_features = 6u;
KERNEL_CONSTANT uint constant_palettes = 7u;
KERNEL_CONSTANT uint constant_cutout = 8u;
KERNEL_CONSTANT uint constant_output = 9u;
KERNEL_CONSTANT uint constant_cascades = 10u;
KERNEL_CONSTANT uint constant_multisampled = 11u;
KERNEL_CONSTANT uint constant_fog = 12u;
KERNEL_CONSTANT uint constant_shows_levels = 13u;
KERNEL_CONSTANT uint constant_texture_arrays = 14u;
KERNEL_CONSTANT uint constant_coverage_samples = 15u;
KERNEL_CONSTANT uint constant_blank_instances = 16u;
KERNEL_CONSTANT uint constant_adjusted = 17u;
KERNEL_CONSTANT uint constant_lights = 18u;
KERNEL_CONSTANT uint constant_finish = 19u;
KERNEL_CONSTANT uint constant_skinned = 20u;

// What the light table holds.
KERNEL_CONSTANT uint lights_lamps = 1u;
KERNEL_CONSTANT uint lights_shadowed_lamps = 2u;
KERNEL_CONSTANT uint lights_panorama = 4u;

// What becomes of a colour, and what goes with it.
KERNEL_CONSTANT uint finish_tone_curve = 1u;
KERNEL_CONSTANT uint finish_hold_out = 2u;
KERNEL_CONSTANT uint finish_shadow_catcher = 4u;
KERNEL_CONSTANT uint finish_motion = 8u;
KERNEL_CONSTANT uint finish_soft_shadows = 16u;
KERNEL_CONSTANT uint finish_lit_vertices = 32u;

// Beside an id in the data attachment. The first makes any id a normal float.
KERNEL_CONSTANT uint data_present = 1u << 30;
KERNEL_CONSTANT uint data_matte = 1u << 25;

// The light table: a header, the lamps with shadows, the others, and then what the header gives the addresses of.
KERNEL_CONSTANT uint lights_counts =
    0u;  // Lamps with shadows, texels in a cell, and the cells' and panorama's address.
KERNEL_CONSTANT uint lights_grid_low = 1u;
KERNEL_CONSTANT uint lights_grid_scale = 2u;
KERNEL_CONSTANT uint lights_grid_cells = 3u;
KERNEL_CONSTANT uint lights_first_lamp = 4u;
KERNEL_CONSTANT uint texels_per_lamp = 3u;
KERNEL_CONSTANT uint texels_per_lamp_map = 5u;
KERNEL_CONSTANT uint panorama_rows = 32u;   // It has twice as many columns.
KERNEL_CONSTANT uint panorama_levels = 5u;  // From a roughness of 0 to 1.

KERNEL_CONSTANT uint output_colour = 0u;
KERNEL_CONSTANT uint output_depth = 1u;
KERNEL_CONSTANT uint output_id = 2u;
KERNEL_CONSTANT uint output_normal = 3u;
KERNEL_CONSTANT uint output_motion = 4u;
KERNEL_CONSTANT uint output_tint = 5u;  // For glass.

KERNEL_CONSTANT uint tiles_across_square = 4u;  // Far tiles that are resolved as one.
KERNEL_CONSTANT uint max_hill_lines = 1000u;

// The steps of the shaders that have over two jobs. One that has two takes false or true.

// Whose cells far_resolve.frag reads.
KERNEL_CONSTANT uint step_resolve_members = 0u;
KERNEL_CONSTANT uint step_resolve_keys_alone = 1u;
KERNEL_CONSTANT uint step_resolve_blobs = 2u;

// Without 64-bit atomics, one pass finds each cell's least high word, and another the least low word that goes with it.
// A large view has more cells than some devices can bind, so they are drawn a band at a time: that is a flag.
KERNEL_CONSTANT uint step_splat_keys_alone = 0u;
KERNEL_CONSTANT uint step_splat_high_words = 1u;
KERNEL_CONSTANT uint step_splat_low_words = 2u;
KERNEL_CONSTANT uint step_splat_in_bands = 4u;

// Where a draw's bones come from. An actor needs them at every level, whatever its encoding.
KERNEL_CONSTANT uint step_mesh_pooled = 1u;
KERNEL_CONSTANT uint step_mesh_actor = 2u;
KERNEL_CONSTANT uint step_mesh_actor_baked = 3u;

// The region that find_members.comp searches.
KERNEL_CONSTANT uint step_find_sphere = 0u;
KERNEL_CONSTANT uint step_find_box = 1u;
KERNEL_CONSTANT uint step_find_rectangle = 2u;

// Which groups group_bounds.comp measures.
KERNEL_CONSTANT uint step_measure_all = 0u;
KERNEL_CONSTANT uint step_measure_all_after_sort = 1u;
KERNEL_CONSTANT uint step_measure_listed = 2u;

// A pass of the radix sort.
KERNEL_CONSTANT uint step_sort_count = 0u;
KERNEL_CONSTANT uint step_sort_scan_segments = 1u;
KERNEL_CONSTANT uint step_sort_scan_totals = 2u;
KERNEL_CONSTANT uint step_sort_scatter = 3u;

// What grid.comp makes.
KERNEL_CONSTANT uint step_grid_keys = 0u;
KERNEL_CONSTANT uint step_grid_neighbours = 1u;
KERNEL_CONSTANT uint step_grid_cells = 2u;

// What swarm_show.comp writes.
KERNEL_CONSTANT uint step_show_placements = 0u;
KERNEL_CONSTANT uint step_show_tracks = 1u;
KERNEL_CONSTANT uint step_show_velocities = 2u;
KERNEL_CONSTANT uint step_show_lags = 3u;

// What the scenery's shaders draw. The last is a flag.
KERNEL_CONSTANT uint step_scenery_flat_ground = 0u;
KERNEL_CONSTANT uint step_scenery_textured_ground = 1u;
KERNEL_CONSTANT uint step_scenery_sky = 2u;
KERNEL_CONSTANT uint step_scenery_starry_sky = 3u;
KERNEL_CONSTANT uint step_scenery_hilly = 4u;

// The steps of ambient_occlusion.frag. The first two differ in whether there are sky maps.
KERNEL_CONSTANT uint step_occlusion_near = 0u;
KERNEL_CONSTANT uint step_occlusion_near_and_sky = 1u;
KERNEL_CONSTANT uint step_occlusion_smooth = 2u;

// The flags of resolve.frag.
KERNEL_CONSTANT uint step_resolve_occluded = 1u;
KERNEL_CONSTANT uint step_resolve_adding = 2u;
KERNEL_CONSTANT uint step_resolve_catchers = 4u;

// The steps of bloom.frag.
KERNEL_CONSTANT uint step_bloom_extract = 0u;
KERNEL_CONSTANT uint step_bloom_down = 1u;
KERNEL_CONSTANT uint step_bloom_up = 2u;

// The flags of develop.frag.
KERNEL_CONSTANT uint step_develop_linear = 1u;
KERNEL_CONSTANT uint step_develop_bloom = 2u;
KERNEL_CONSTANT uint step_develop_background = 4u;
KERNEL_CONSTANT uint step_develop_catchers = 8u;

// What gather.frag writes.
KERNEL_CONSTANT uint step_gather_data = 0u;
KERNEL_CONSTANT uint step_gather_normal = 1u;
KERNEL_CONSTANT uint step_gather_ids = 2u;

// The flags of follow_paths.comp.
KERNEL_CONSTANT uint step_follow_paths = 1u;
KERNEL_CONSTANT uint step_follow_ground = 2u;
KERNEL_CONSTANT uint step_follow_tilts = 4u;
