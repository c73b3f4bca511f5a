// What the CPU hands to the shaders. Every member is 16 bytes, or one of four words that make 16, so that the
// layouts of GLSL and C++ agree.
//
// "Local" space has the world's axes and the view's eye as its origin, so floats keep their precision anywhere.

/// Members are culled, and listed, in groups of neighbours. One word has a bit for each.
KERNEL_CONSTANT uint group_size = 32u;

/// Ids are handed out in blocks. The heap opens with a word for each block: the address of its crowd's record.
KERNEL_CONSTANT uint id_bits = 25u;
KERNEL_CONSTANT uint id_block_bits = 10u;

// A look is one texel:  x, y  tint, as three halves | variant << 48 | flags
//                       z     palette address    w  its length | an actor's slot << 12
KERNEL_CONSTANT uint look_hidden = 0x80000000u;
KERNEL_CONSTANT uint look_actor = 0x40000000u;  // As a mesh, it has a draw of its own.
KERNEL_CONSTANT uint look_posed = 0x20000000u;  // The host poses it, so its clips' bounds and points do not hold.
KERNEL_CONSTANT uint look_removed = 0x10000000u;
KERNEL_CONSTANT uint look_life = 0x1E000000u;  // Whether it is removed, and the low bits of its generation.
KERNEL_CONSTANT uint look_life_shift = 25u;
KERNEL_CONSTANT uint look_tilts = 0x01000000u;
KERNEL_CONSTANT uint look_flags = 0xFF000000u;
KERNEL_CONSTANT uint look_slot_shift = 12u;
KERNEL_CONSTANT uint look_palette_mask = (1u << look_slot_shift) - 1u;

KERNEL_FUNCTION uint look_variant(uvec4 look) {
  return (look.y >> 16) & 255u;
}

// An actor has four sets of bones: its own and those that it would have as a plain member, now and an update ago.
KERNEL_CONSTANT uint bones_now = 0u;
KERNEL_CONSTANT uint bones_of_member = 1u;
KERNEL_CONSTANT uint bones_before = 2u;
KERNEL_CONSTANT uint bones_of_member_before = 3u;

KERNEL_FUNCTION uint actor_bones(uint address, uint bones, uint set) {
  return address + set * bones * texels_per_bone;
}

KERNEL_FUNCTION uint actor_texels(uint bones) {
  return actor_bones(0u, bones, 4u);
}

KERNEL_CONSTANT uint band_near = 0u;
KERNEL_CONSTANT uint band_middle = 1u;
KERNEL_CONSTANT uint band_far = 2u;

/// Addresses are texels of the heap. Those of the figure's parts count from `figure`.
struct CrowdRecord {
  uint placements;
  uint tracks;
  uint looks;
  uint first_id;

  uvec4 older_tracks;  // xyz: a ramp and a track for each member, down the stack. w: the tracks in use.

  uint figure;
  uint point_motions;  // The point levels' motion tables, end to end from the level of one point.
  uint motion_table_size;
  uint swatches;

  uint materials;
  uint roles;  // A texel for each role, from 0: its number on the stage, and 1 / its mean luminance.
  uint count;
  uint interpolating_bands;  // A bit for each.

  uvec4 mesh_clocks;  // The near band's, then the middle's.
  uvec2 far_clock;
  float freeze_distance_squared;
  float blob_distance_squared;

  vec4 origin_high;  // The double, as the sum of two floats.
  vec4 origin_low;
  vec4 any_pose;  // The centre and the half side of a cube that holds any blend of clips.
  vec4 blob;      // Its centre's x and z, and its radii in x and z. All zero without blob shadows.
  Rig rig;

  // Zero for a stream that the crowd lacks.
  uint placed;  // What the host set. `placements` is the same, or what the device has made of it.
  uint paths;
  uint links;
  uint values;

  uint variant_materials;  // How far apart the variants lie.
  uint variant_swatches;
  uint bone_motions;
  uint actors;

  uvec2 far_clock_before;
  uint history;  // The last update's placements and then its looks, if either has changed.
  float teleport_distance_squared;

  uint adjustments;  // Zero unless a member has a gesture or a gaze.
  uint adjustments_before;
  uint masks;
  uint point_mask_shares;

  uvec4 mesh_clocks_before;
  vec4 proportions;  // The figure's usual size along each axis, over the length of all three.
  Ground ground;
};

struct CascadeRecord {
  mat4 map_from_local;
  vec4 texel;  // x: its width in metres. y: as much depth, towards the light. z: its width in the map.
};

struct LightRecord {
  vec4 to_sun;  // w: the tangent of its angular radius.
  vec4 sun;     // w: the exposure.
  vec4 sky;     // w: the panorama's heading.
  vec4 ground;
  vec4 fog_colour;
  vec4 fog_ramp;  // Scale and offset, from a distance to [0, 1].
  vec4 zenith;    // w: 1 if smooth surfaces reflect this sky.
  vec4 horizon;
  vec4 glow;
  vec4 to_glow;
  CascadeRecord cascades[4];
};

/// Far members are drawn on a grid with a cell for each sample. Their depth is a key that grows with distance:
/// clip space's w in perspective, and otherwise from 0 to 1.
struct EyeRecord {
  mat4 clip_from_local;
  mat4 cell_from_local;         // To (x w, y w, key, w).
  mat4 local_from_cell;         // From (x w, y w, key, 1).
  mat4 clip_before_from_local;  // With the eye as it was when the view was last culled.
  vec4 position;                // With w = 0, the direction towards an orthographic eye.
  vec4 depth_from_key;          // Depth is (x key + y) / w. The keys that are in view run from z to w.
  vec4 planes[6];  // Inwards, and a little wider than the view, since points are wider than what they show.
};

struct ViewRecord {
  EyeRecord eyes[2];
  vec4 origin_high;
  vec4 origin_low;
  vec4 camera;  // Where crowds' distances count from. With w = 0 they do not apply.

  uvec2 cells;
  uvec2 cells_per_pixel;

  uvec2 tiles;
  float pixel_area;  // Of a unit square that faces the eye at w = 1.
  uint reversed_depth;

  LightRecord light;
};

/// Far cells are stored, and later drawn, in square tiles.
KERNEL_CONSTANT uint tile_bits = 4u;
KERNEL_CONSTANT uint tile_side = 1u << tile_bits;
/// In cells. It keeps a member's loops under the 65,535 turns at which lavapipe silently ends them.
KERNEL_CONSTANT float max_point_radius = 4.5f;

/// Levels are picked by (distance / scale) squared, or in an orthographic view by (1 / scale) squared.
struct CullRecord {
  vec4 mesh_from[3];    // Where levels 1 to 11 start, and then where points do.
  vec4 points_from[2];  // Where the levels of 128, 64 and so on down to 1 point start.

  float max_distance;
  float fog_distance;
  uint ignores_scale;
  uint groups;

  uint bins;   // One for each side of each mesh level.
  uint sides;  // 2 if any member is mirrored, since those wind the other way.
  float occlusion_margin_px;
  uint culls;

  uint bone_bins;   // The first bins, whose levels have bones, if clips are being mixed.
  uint pool_size;   // How many of their members get their bones blended.
  uint first_cell;  // Of the band of far cells that is bound,
  uint cell_count;  // and how many it has.
};

KERNEL_FUNCTION float points_from(CullRecord record) {
  return record.mesh_from[2].w;
}

/// One of the small crowds that a single dispatch splats.
struct BatchedCrowd {
  CrowdRecord crowd;
  CullRecord cull;
  uvec4 place;  // x: the members of those before it in the dispatch. y: the word where its counts start.
};

// The words of a crowd's work buffer in one view.
KERNEL_CONSTANT uint max_bins = 2u * max_mesh_levels;
KERNEL_CONSTANT uint max_parts = 4u;
KERNEL_CONSTANT uint level_slots = max_mesh_levels + max_point_levels;  // Meshes, then 256 points down to 1.
KERNEL_CONSTANT uint work_mixed_queue = 0u;                             // Dispatch arguments, and a count of groups.
KERNEL_CONSTANT uint work_far_queue = 4u;
KERNEL_CONSTANT uint work_level_counts = 8u;
KERNEL_CONSTANT uint work_overflow_count = work_level_counts + level_slots;
KERNEL_CONSTANT uint counts_per_crowd = level_slots + 1u;  // The two above.
KERNEL_CONSTANT uint work_near_count = work_overflow_count + 1u;
KERNEL_CONSTANT uint work_blob_draw = 32u;
KERNEL_CONSTANT uint work_pool_queue = 36u;
KERNEL_CONSTANT uint work_draws = 40u;  // An indexed draw for each part of each bin.
KERNEL_CONSTANT uint work_overflow_draws = work_draws + 5u * max_parts * max_bins;
KERNEL_CONSTANT uint work_header_size = work_overflow_draws + 5u * max_parts * max_bins;
KERNEL_CONSTANT uint groups_per_block = 64u;
/// A queue's dispatch has these sizes in x and z, and grows in y. A workgroup takes two groups.
KERNEL_CONSTANT uint queue_run = 8u;
KERNEL_CONSTANT uint queue_layers = 4u;

/// On lavapipe, a draw of more triangles than this is cut into slices,
KERNEL_CONSTANT uint slice_triangles = 200000u;
/// and into this many, of which the last takes all the members that remain.
KERNEL_CONSTANT uint draw_slices = 32u;

KERNEL_FUNCTION uint slice_members(uint indices) {
  return max(3u * slice_triangles / max(indices, 1u), 1u);
}

struct WorkLayout {
  uint blocks;
  uint block_counts;  // For each bin and block of groups: its members, and then where they start in the bin.
  uint bin_masks;     // For each bin and group: its members that are in the bin.
  uint mixed_groups;  // Those to be looked at member by member. Four words: the group, its members, its far entry.
  uint far_groups;    // Two words: the group and a slice of its points, and its members that are drawn as points.
  uint size;
};

/// How many threads may share the points of a member. The largest crowds keep a GPU busy with fewer.
KERNEL_FUNCTION uint most_slices(uint groups) {
  return clamp((1u << 19u) / max(groups, 1u), 1u, 16u);
}

KERNEL_FUNCTION WorkLayout work_layout(uint groups, uint bins) {
  WorkLayout at;
  at.blocks = (groups + groups_per_block - 1u) / groups_per_block;
  at.block_counts = work_header_size;
  at.bin_masks = at.block_counts + bins * at.blocks;
  at.mixed_groups = (at.bin_masks + bins * groups + 3u) & ~3u;
  at.far_groups = at.mixed_groups + 4u * groups;
  at.size = at.far_groups + 2u * groups * most_slices(groups);
  return at;
}

/// A list of members to draw as meshes opens with a word for each bin: where it starts.
KERNEL_CONSTANT uint list_header_size = 32u;

/// After the list come the blended bones of its first entries, and for motion their bones an update ago. In texels.
KERNEL_FUNCTION uint pool_address(uint members, uint bones, uint entry) {
  return (list_header_size + members + 3u) / 4u + entry * bones * texels_per_bone;
}

/// One draw of one level.
struct MeshRecord {
  uint bin;
  uint band;
  uint motions;
  uint surfaces;
  uint skin;
  uint first_entry;  // It draws none of the list before this.
  uint pool_size;
  uint actor;        // Or it draws this member alone,
  uint bones;        // with the bones at this address.
  uint skin_texels;  // Of one vertex.
  uint mask_shares;
};

/// The pyramid's finest level has one depth for this many pixels each way.
KERNEL_CONSTANT uint pyramid_cell_bits = 2u;
