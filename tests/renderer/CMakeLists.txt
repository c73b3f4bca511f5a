find_package(embree 3 REQUIRED)
throng_add_tests(renderer TOGETHER
  SOURCES cameras_test.cpp hills_test.cpp light_test.cpp occlusion_test.cpp outputs_test.cpp renderer_test.cpp
  LIBRARIES throng::renderer throng_test_scene embree
  SWIFTSHADER Rendering.AFigure*:Rendering.Occlusion*:Hills.Every*:Light.ALamp*:RendererOutputs.ChangeNo*)
