// A save of walkers, which lacks its checksum. What is restored then walks on.
#include <xxhash.h>

#include <bit>

#include "fuzz/target.hpp"
#include "throng/walkers.hpp"

namespace throng::fuzz {
namespace {

walk::Area saved_area(const char* wkt) {
  return {wkt, walk::parse_polygons(wkt).value()};
}

const walk::Floor& saved_floor() {
  static const walk::Floor floor =
      walk::Floor::from_polygons(saved_area("POLYGON ((0 0, 9 0, 9 4, 0 4), (4 1, 5 1, 5 2))").polygons).value();
  return floor;
}

bool restore_walkers(std::string_view input) {
  std::vector<uint8_t> bytes(input.begin(), input.end());
  std::ranges::copy(std::bit_cast<std::array<uint8_t, 8>>(XXH3_64bits(input.data(), input.size())),
                    std::back_inserter(bytes));
  Result<walk::Walkers> restored = walk::Walkers::restore(saved_floor(), bytes);
  if (!accepted(restored)) return false;
  walk::Walkers& walkers = restored.value();
  for (int step = 0; step < 12 && accepted(walkers.step()); ++step)
    accepted(walkers.order(walkers.find({7, 2, 0}, 1), DVec3{1, 3, 0}));
  accepted(walkers.save());
  return true;
}

std::vector<std::string> walker_seeds() {
  using enum walk::Stop::Action;
  const walk::Area west = saved_area("POLYGON ((0 0, 3 0, 3 4, 0 4))");
  const walk::Area east = saved_area("POLYGON ((7 0, 9 0, 9 4, 7 4))");
  walk::Walkers walkers(saved_floor());
  const walk::Route route{{{{east}, queue, Seconds(1)}, {{west}, wait, Seconds(9), Seconds(9), {{{1, 1, 0}, {1, 0}}}}},
                          true};
  const walk::RouteId id = walkers.add_route(route).value();
  walkers
      .add(std::array{walk::Entrant{{6, 1}, {}, id},
                      walk::Entrant{.place = {6, 3}, .route = id, .joins_previous = true}, walk::Entrant{{2, 2}},
                      walk::Entrant{.place = {1, 1}, .route = id, .time = Seconds(0.5)}})
      .value();
  walkers.block(saved_area("POLYGON ((4 0, 5 0, 5 1))")).value();
  std::vector<std::string> seeds;
  for (int step = 0; step <= 120; ++step, walkers.step().value()) {
    if (const std::vector<uint8_t> save = walkers.save().value(); step % 40 == 0)
      seeds.emplace_back(save.begin(), save.end() - 8);
  }
  return seeds;
}

const Target walkers_target("walkers", walker_seeds, restore_walkers);

}  // namespace
}  // namespace throng::fuzz
