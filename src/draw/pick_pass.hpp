// Finds the member under a pixel, by drawing ids into a picture of that one pixel.
#pragma once

#include <functional>

#include "draw/job.hpp"
#include "throng/stage.hpp"

namespace throng::draw {

struct PickQuery {
  uvec2 pixel{};
  std::shared_ptr<std::optional<std::optional<Hit>>> answer = std::make_shared<std::optional<std::optional<Hit>>>();
};

class PickPass {
 public:
  PickPass(gpu::Memory& memory, const ViewOptions& options);

  /// Outside any pass, once the view is culled. `draw` draws its members as the given job and pass say.
  /// `store` must outlive the frame.
  void record(const gpu::Recorder& recorder, const store::Store& store, const ViewJob& view, const Lens& lens,
              const PickQuery& query, const std::function<void(const ViewJob&, const Pass&)>& draw) const;

 private:
  gpu::DeviceImage id_;
  gpu::DeviceImage depth_;
};

}  // namespace throng::draw
