// Lists the members in a region.
#pragma once

#include "draw/lens.hpp"
#include "store/store.hpp"
#include "throng/stage.hpp"

namespace throng::draw {

struct FindQuery {
  /// Both fail unless the region is sound.
  explicit FindQuery(const WorldSphere& sphere);
  explicit FindQuery(const WorldBox& box);
  FindQuery(const ScreenRectangle& rectangle, const ViewOptions& view, const Lens& lens);

  enum class Shape {
    sphere = kernel::step_find_sphere,
    box = kernel::step_find_box,
    rectangle = kernel::step_find_rectangle,
  } shape;
  dvec3 low{};  ///< A sphere's centre, a box's corner in the world, or a rectangle's in clip space.
  dvec3 high{};
  double radius = 0;
  Viewpoint viewpoint;
  std::optional<CrowdId> crowd;  ///< Unset: all of them.
  std::shared_ptr<std::optional<std::vector<Member>>> answer = std::make_shared<std::optional<std::vector<Member>>>();
};

/// Answers a query of one crowd, if the CPU knows where all its members are. Returns whether it did.
bool answer_at_once(const store::Crowds& crowds, const FindQuery& query);

/// Once every member is in its place. `store` must outlive the frame.
void record_find(const gpu::Recorder& recorder, const store::Store& store, const FindQuery& query);

}  // namespace throng::draw
