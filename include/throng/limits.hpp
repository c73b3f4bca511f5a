// Input past any of these is refused. A later release may raise a limit, and never lowers one.
#pragma once

#include <cstdint>

namespace throng::limits {

inline constexpr uint32_t vertices = 1U << 24;     ///< In one figure, over all its meshes.
inline constexpr uint32_t triangles = 1U << 25;    ///< In one figure.
inline constexpr uint32_t nodes = (1U << 20) - 1;  ///< Each instance of a mesh counts as one.
inline constexpr uint32_t bones = 65'535;          ///< Joints and moving nodes that carry vertices.
inline constexpr uint32_t influences = 64;         ///< Joints that move one vertex.
inline constexpr uint32_t clips = 16'383;
inline constexpr uint32_t frames = 65'535;  ///< In one clip.
inline constexpr uint32_t materials = 65'535;
inline constexpr uint32_t roles = 255;                    ///< In one figure.
inline constexpr uint32_t variants = 256;                 ///< In one figure.
inline constexpr uint32_t masks = 8;                      ///< In one figure.
inline constexpr uint32_t humanoid_nodes = 4096;          ///< A larger rig is not taken for a humanoid.
inline constexpr uint32_t role_names = 4095;              ///< On one stage, over all its figures and palettes.
inline constexpr uint32_t actors = 1U << 20;              ///< In one crowd.
inline constexpr uint32_t image_side = 16'384;            ///< Pixels.
inline constexpr uint64_t file_bytes = (1ULL << 31) - 1;  ///< One model, buffer or image file.
inline constexpr uint64_t source_bytes = 1ULL << 32;      ///< What one model file unpacks to.
inline constexpr uint64_t figure_bytes = 1ULL << 30;      ///< One baked figure in memory.
inline constexpr uint64_t recipe_bytes = 1ULL << 22;
inline constexpr uint32_t events = 1U << 22;            ///< In the answer to one query.
inline constexpr uint32_t members = (1U << 25) - 1024;  ///< On one stage, over all its crowds.
inline constexpr uint32_t obstacles = 1024;             ///< In one swarm.
inline constexpr uint32_t hand_offs = 64;               ///< Offers that wait for an answer, on one stage.
inline constexpr uint32_t cascades = 4;
inline constexpr uint32_t lamps = 1024;             ///< On one stage.
inline constexpr uint32_t lamp_maps = 256;          ///< Their shadow views.
inline constexpr uint32_t film_samples = 65'536;    ///< For each pixel.
inline constexpr uint32_t colour_attachments = 8;   ///< Of a host's own shading.
inline constexpr double placement_distance = 1e12;  ///< Metres from the world's origin, along any axis.

inline constexpr uint64_t scene_bytes = 4 << 20;
inline constexpr uint64_t scene_table_bytes = 512 << 20;  ///< One CSV file of places.
inline constexpr uint32_t scene_members = 10'000'000;     ///< With equipment and layers.
inline constexpr uint32_t bowl_seats = 500'000;
inline constexpr double scene_metres = 1e8;
inline constexpr double scene_seconds = 1e6;
inline constexpr uint32_t film_frame = 9'999'999;  ///< The highest number.
inline constexpr uint64_t usd_bytes = 1ULL << 36;  ///< The frames of one export, by an estimate made beforehand.

inline constexpr uint64_t recording_bytes = 1ULL << 31;
inline constexpr uint64_t recording_rows = 30'000'000;
inline constexpr uint32_t recording_people = 1'000'000;
inline constexpr uint32_t recording_floor_corners = 50'000;
inline constexpr double recording_reach = 50'000;  ///< Metres from the first record, within which floats hold 2 mm.
inline constexpr double recording_seconds = 30 * 24 * 3600;

inline constexpr double floor_side = 4000;  ///< Metres.
inline constexpr double floor_rise = 400;
inline constexpr uint32_t floor_corners = 200'000;
inline constexpr uint32_t floor_points = 4'000'000;  ///< Of the mesh that people are routed over.
inline constexpr uint32_t area_corners = 1000;
inline constexpr uint32_t door_corners = 8192;  ///< Of all a floor's doors.
inline constexpr uint32_t barriers = 1024;      ///< Areas that are blocked at once.
inline constexpr uint32_t goals = 1024;
inline constexpr uint32_t seats = 10'000;            ///< That routes lead to.
inline constexpr uint64_t field_bytes = 1ULL << 31;  ///< For all goals, at 8 for each of the mesh's points.
inline constexpr uint32_t walkers = 10'000'000;      ///< At once, with those who have yet to enter.
inline constexpr uint32_t walkers_ever = 1 << 27;
inline constexpr uint32_t route_choices = 256;  ///< The ways through one route whose stops are picked at random.
inline constexpr uint32_t study_runs = 1000;
inline constexpr double walking_seconds = 1e8;

inline constexpr int32_t voxel_reach = 1 << 20;     ///< How far from the origin a voxel may lie, along each axis.
inline constexpr uint64_t voxel_edit = 1ULL << 36;  ///< Voxels in the box of one edit.

inline constexpr int32_t board_side = 8192;  ///< In squares.
inline constexpr int32_t board_squares = 1 << 24;
inline constexpr int32_t board_pieces = 1 << 21;
inline constexpr int32_t board_units = 1 << 16;
inline constexpr int32_t board_footprint = 4;
inline constexpr int32_t board_files = 1024;
inline constexpr int32_t board_height_mm = 10'000'000;
inline constexpr int32_t board_route_squares = 1 << 18;  ///< The most that the search for a unit's route examines.
inline constexpr uint64_t board_save_bytes = 1ULL << 29;

}  // namespace throng::limits
