throng_add_tests(renderer TOGETHER
  SOURCES cameras_test.cpp hills_test.cpp outputs_test.cpp renderer_test.cpp
  LIBRARIES throng::renderer throng_test_scene
  SWIFTSHADER Rendering.AFigure*:Rendering.Occlusion*:Hills.Every*)
