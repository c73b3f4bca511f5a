// What an editor shows of where people walk.
#include "scene/load.hpp"
#include "scene/pedestrians.hpp"

namespace throng {

const SitePlan& Shot::site() const {
  return data_->site;
}

Result<std::vector<std::vector<DVec3>>> Shot::trails() const {
  return guarded([&] {
    constexpr int most_steps = 6000;
    constexpr double spacing = 0.5;
    std::vector<std::vector<DVec3>> trails(data_->scouts.size());
    if (trails.empty()) return trails;
    walk::Walkers scouts(data_->walking->floor);
    for (walk::Route route : data_->routes) {
      route.repeats = false;
      for (walk::Stop& stop : route.stops) stop = {stop.areas};
      scouts.add_route(route).value();
    }
    scouts.add(data_->scouts).value();
    for (const auto& [area, door] : data_->walking->doors) {
      if (door.closes == 0 && !door.opens && !door.velocity) scouts.block(area).value();
    }
    for (int step = 0; step < most_steps && scouts.counts().arrived < trails.size(); ++step, scouts.step().value()) {
      scene::for_each_walker(scouts, [&](const walk::Walker& one) {
        std::vector<DVec3>& trail = trails[one.id - 1];
        if (trail.empty() || glm::distance(to_glm(trail.back()), to_glm(one.place)) > spacing)
          trail.push_back(one.place);
      });
    }
    return trails;
  });
}

Result<walk::Floor> floor_of(const Scene& scene, const ShotOptions& options) {
  if (const Result<void> checked = check_scene(scene); !checked) return checked.error();
  return guarded(scene.origin.file.string(), [&] {
    scene::Load load(scene, options);
    return load.floor(load.top["floor"]);
  });
}

}  // namespace throng
