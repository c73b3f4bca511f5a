# Tracing rays needs the optimiser, which test programs go without.
add_library(throng_test_scene STATIC scene.cpp tracer.cpp)
throng_configure_target(throng_test_scene)
throng_use_internals(throng_test_scene)
target_link_libraries(throng_test_scene PUBLIC throng_test_host throng_test_shapes)

# One test or more of each pass, and of each path that SwiftShader alone takes.
string(JOIN : core Meshes.Colour* Meshes.EveryConvention* Meshes.AllOutputs* Meshes.TheGpuPoses* Culling.EveryMember*
       Culling.TheStatistics* Playing.BothClips* Shadow.ARaisedArm* Shadow.PointsCast* Shadow.FarBlobs*
       Points.TheyWrite* Points.Multisampling* Points.TheyTakeLight* Stereo.EachEye* Occlusion.AWall*
       Materials.ANormalMap* Frames.EachInFlight* Frames.TheHeapGrows* Fading.*)

throng_add_tests(stage TOGETHER
  SOURCES culling_test.cpp directing_test.cpp frames_test.cpp loading_test.cpp materials_test.cpp meshes_test.cpp misuse_test.cpp
          occlusion_test.cpp playback_test.cpp points_test.cpp shadows_test.cpp
  LIBRARIES throng_test_scene
  SWIFTSHADER ${core})

string(JOIN : directed Travel.EachLoop* Actors.APosedJoint* Gestures.AGaze* Gestures.FarLevels*
       Picking.FarPoints* Finding.* Motion.Points* Itinerary.AClipThatTurns*)

throng_add_tests(directing TOGETHER
  SOURCES actors_test.cpp batches_test.cpp equipment_test.cpp facing_test.cpp gestures_test.cpp members_test.cpp motion_test.cpp
          queries_test.cpp rigs.cpp travel_test.cpp
  LIBRARIES throng_test_scene
  SWIFTSHADER ${directed})
if(THRONG_BUILD_FORMATS)
  target_sources(directing_tests PRIVATE knight_test.cpp)
  target_link_libraries(directing_tests PRIVATE throng::formats)
endif()
target_sources(directing_tests PRIVATE shading_test.cpp)
throng_add_shader(directing_tests own_mesh shaders/own.frag)
throng_add_shader(directing_tests own_far shaders/own.frag THRONG_FAR)
throng_add_shader(directing_tests own_vertex shaders/own.vert THRONG_VERTEX)
