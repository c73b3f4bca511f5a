// Sinks props to the sea floor, with Bullet.
#pragma once

#include "demos/reef_floor.hpp"

namespace throng::demos::reef {

class Physics {
 public:
  class Body {
   public:
    virtual ~Body() = default;
    [[nodiscard]] virtual Transform transform() const = 0;
    [[nodiscard]] virtual bool is_at_rest() const = 0;
  };

  explicit Physics(const Floor& floor);
  ~Physics();

  /// It starts with the prop's place and velocity, and must be destroyed before this is.
  [[nodiscard]] std::unique_ptr<Body> add(const Prop& prop);
  /// Takes fixed steps, and drops the time that would take more than `most`.
  void run_to(Seconds now, int64_t most);

 private:
  struct World;
  std::unique_ptr<World> world_;
  int64_t steps_ = 0;
};

}  // namespace throng::demos::reef
