target_sources(throng_stage PRIVATE actor_draws.cpp cull_pass.cpp detail.cpp far_pass.cpp find_pass.cpp grouping.cpp
                                    lens.cpp mesh_pass.cpp occlusion_pass.cpp pick_pass.cpp pose_pass.cpp shading.cpp)

foreach(name bin_lists bin_offsets blend_bones cull_groups cull_members far_clear far_tiles find_members group_bounds group_keys
             occlude pyramid read_pose slice_draws splat_blobs splat_points split_draws)
  throng_add_shader(throng_stage ${name} ${name}.comp)
endforeach()
throng_add_shader(throng_stage pyramid_multisampled pyramid.comp MULTISAMPLED)
throng_add_shader(throng_stage splat_points_wide splat_points.comp WIDE_ATOMICS)
throng_add_shader(throng_stage splat_batch splat_points.comp BATCHED)
throng_add_shader(throng_stage splat_batch_wide splat_points.comp BATCHED WIDE_ATOMICS)
throng_add_shader(throng_stage blob_vert blob.vert)
throng_add_shader(throng_stage blob_frag blob.frag)
throng_add_shader(throng_stage far_tiles_vert far_tiles.vert)
throng_add_shader(throng_stage far_resolve far_resolve.frag ATTACHMENTS=1)
throng_add_shader(throng_stage far_resolve_id far_resolve.frag WRITES_ID)
throng_add_shader(throng_stage far_resolve_depth far_resolve.frag)
throng_add_shader(throng_stage mesh_vert mesh.vert SHADED)
throng_add_shader(throng_stage mesh_depth_vert mesh.vert)
throng_add_shader(throng_stage mesh_frag mesh.frag ATTACHMENTS=1)
throng_add_shader(throng_stage mesh_id_frag mesh.frag WRITES_ID)
throng_add_shader(throng_stage mesh_depth_frag mesh.frag)
throng_add_shader(throng_stage mesh_coverage_frag mesh.frag ATTACHMENTS=1 WRITES_COVERAGE)
throng_add_shader(throng_stage mesh_id_coverage_frag mesh.frag WRITES_ID WRITES_COVERAGE)
throng_add_shader(throng_stage mesh_depth_coverage_frag mesh.frag WRITES_COVERAGE)
throng_add_shader(throng_stage mesh_vert_3 mesh.vert SHADED ATTACHMENTS=3)
throng_add_shader(throng_stage mesh_lit_vert mesh.vert SHADED LIT)
throng_add_shader(throng_stage mesh_lit_vert_3 mesh.vert SHADED LIT ATTACHMENTS=3)
foreach(count 2 3)
  throng_add_shader(throng_stage far_resolve_${count} far_resolve.frag ATTACHMENTS=${count})
  throng_add_shader(throng_stage mesh_frag_${count} mesh.frag ATTACHMENTS=${count})
  throng_add_shader(throng_stage mesh_coverage_frag_${count} mesh.frag ATTACHMENTS=${count} WRITES_COVERAGE)
endforeach()

set(shading_include ${PROJECT_BINARY_DIR}/generated/include/throng/glsl/shading.glsl)
set(flatten ${PROJECT_SOURCE_DIR}/cmake/flatten_glsl.cmake)
file(GLOB shading_parts *.glsl mesh.* far_resolve.frag ../gpu/*.glsl ../kernel/*.glsl ../store/*.glsl)
add_custom_command(
  OUTPUT ${shading_include}
  COMMAND ${CMAKE_COMMAND} -Droot=${PROJECT_SOURCE_DIR}/src -Dinput=${CMAKE_CURRENT_SOURCE_DIR}/host_shading.glsl
          -Doutput=${shading_include} -P ${flatten}
  DEPENDS ${shading_parts} ${flatten}
  VERBATIM)
add_custom_target(throng_shading_include DEPENDS ${shading_include})
