// A scene's floor, areas and routes.
#include "base/names.hpp"
#include "floor/polygons.hpp"
#include "scene/faces.hpp"
#include "scene/load.hpp"

namespace throng::scene {
namespace {

std::vector<walk::Polygon> polygons_of(const Where& where, const std::string& wkt, size_t most_corners) {
  return where.blamed([&] {
    std::vector<walk::Polygon> polygons = walk::parse_polygons(wkt).value();
    walk::check_polygons(polygons, most_corners);
    return polygons;
  });
}

/// Counter-clockwise, by Andrew's monotone chain.
std::vector<DVec2> convex_hull(std::vector<DVec2> points) {
  std::ranges::sort(points, {}, [](DVec2 point) { return std::pair(point.x, point.y); });
  const auto turn = [](DVec2 a, DVec2 b, DVec2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); };
  std::vector<DVec2> hull;
  for (int side = 0; side < 2; ++side, hull.pop_back(), std::ranges::reverse(points)) {
    for (const size_t first = hull.size(); const DVec2 point : points) {
      while (hull.size() >= first + 2 && turn(hull.end()[-2], hull.back(), point) <= 0) hull.pop_back();
      hull.push_back(point);
    }
  }
  return hull;
}

/// The floor under each node: the outline of its mesh, which is at least a metre wide, or of its origin.
walk::Area area_under(const Where& where, const Shape& entry, const LoadedSet& set) {
  walk::Area area{entry.name};
  dvec2 heights(HUGE_VAL, -HUGE_VAL);
  const std::vector<bool> fits = set.nodes_below(where, entry.nodes);
  std::vector<bool> is_parent(fits.size());
  for (const Node& node : set.source().nodes) {
    if (node.parent) is_parent[*node.parent] = true;
  }
  for (uint32_t node = 0; node < fits.size(); ++node) {
    const std::optional<uint32_t> mesh = set.source().nodes[node].mesh;
    if (!fits[node] || (!mesh && is_parent[node])) continue;
    const Extent own = mesh ? extent_of(set.source().meshes[*mesh]) : Extent{};
    const glm::dmat4 place = set.place_of(node);
    const dvec3 middle = own.empty() ? dvec3(0) : own.centre();
    std::vector<DVec2> corners;
    double lowest = HUGE_VAL;
    for (int corner = 0; corner < 8; ++corner) {
      dvec3 point = place * glm::dvec4(middle, 1);
      for (int axis = 0; axis < 3; ++axis) {
        const dvec3 way = glm::normalize(dvec3(place[axis])) * ((corner >> axis & 1) != 0 ? 1.0 : -1.0);
        const double half = own.empty() ? 0 : own.size()[axis] / 2 * glm::length(dvec3(place[axis]));
        point += way * (std::abs(way.y) < 0.5 ? std::max(half, 0.5) : half);
      }
      if (!is_finite(point)) where.reject("\"{}\" is scaled to nothing", set.source().nodes[node].name);
      corners.push_back({point.x, -point.z});
      lowest = std::min(lowest, point.y);
    }
    area.polygons.push_back({convex_hull(std::move(corners))});
    heights = {std::min(heights.x, lowest), std::max(heights.y, lowest)};
  }
  if (!entry.height && heights.y - heights.x > 1)
    where.reject("these nodes lie at heights from {:.1f} to {:.1f} m. Give each storey an area of its own", heights.x,
                 heights.y);
  where.blamed([&] { walk::check_polygons(area.polygons, limits::area_corners); });
  area.height = entry.height.value_or(heights.x);
  return area;
}

/// Every node is in the way, drawn or not, unless it is ignored.
walk::Floor floor_of_set(const Where& where, const Floor& entry, walk::FloorOptions options, const LoadedSet& set) {
  options.max_slope = entry.max_slope.value_or(options.max_slope);
  options.step_height = entry.step_height.value_or(options.step_height);
  options.headroom = entry.headroom.value_or(options.headroom);
  options.voxel = entry.voxel;
  if (entry.within) options.within = polygons_of(where["within"], *entry.within, limits::floor_corners);
  const std::vector<bool> is_floor =
      entry.nodes ? set.nodes_below(where["nodes"], *entry.nodes) : std::vector(set.source().nodes.size(), true);
  const std::vector<bool> is_ignored = set.nodes_below(where["ignore"], entry.ignore);
  std::vector<walk::Face> faces;
  for (uint32_t node = 0; node < is_floor.size(); ++node) {
    if (!set.source().nodes[node].mesh || is_ignored[node]) continue;
    for_each_face(set, node, [&](const Face& face) {
      if (faces.size() == Faces::most)
        fail(ErrorCode::over_limit, "{}: a set that people walk in may have {} triangles", where.place(), Faces::most);
      const auto at = [&](size_t i) { return to_plan(to_dvec3(face.corners[i])); };
      faces.push_back({{at(0), at(1), at(2)}, is_floor[node]});
    });
  }
  return where.blamed([&] { return walk::Floor::from_faces(faces, options).value(); });
}

/// It reaches some way past every area.
std::vector<walk::Polygon> open_ground(const Where& user, const Load& load) {
  if (load.scene.areas.empty()) user.reject(R"(the scene needs a "floor")");
  std::vector<walk::Polygon> all;
  for (walk::Area& area : load.areas()) std::ranges::move(area.polygons, std::back_inserter(all));
  constexpr double margin = 20;
  const dvec2 low = walk::bounds_of(all).first - margin;
  const dvec2 high = walk::bounds_of(all).second + margin;
  return {{{{low.x, low.y}, {high.x, low.y}, {high.x, high.y}, {low.x, high.y}}}};
}

}  // namespace

walk::Area Load::area(const Where& where, const std::string& name) const {
  const auto found = std::ranges::find(scene.areas, name, &Shape::name);
  if (found == scene.areas.end()) where.reject_name("area", name, names_of(scene.areas));
  const Where own = top["areas"][name];
  if (found->nodes.empty()) return {name, polygons_of(own, found->wkt, limits::area_corners), found->height};
  if (!set) own["nodes"].reject("these are nodes of a set, and the scene has no \"set\"");
  return area_under(own["nodes"], *found, *set);
}

std::vector<walk::Area> Load::areas() const {
  std::vector<walk::Area> all;
  for (const Shape& shape : scene.areas) all.push_back(area(top["areas"], shape.name));
  return all;
}

const walk::Floor& Load::floor(const Where& user) {
  if (made_floor) return *made_floor;
  const Where where = top["floor"];
  const Floor entry = scene.floor.value_or(Floor{.height = scene.ground ? scene.ground->height.value_or(0) : 0});
  walk::FloorOptions asked;
  for (const Door& door : scene.doors)
    asked.doors.push_back(area(top["doors"].at(asked.doors.size())["area"], door.area));
  if (entry.nodes && !set) where["nodes"].reject("these are nodes of a set, and the scene has no \"set\"");
  if (set && !entry.wkt && !entry.file) return made_floor.emplace(floor_of_set(where, entry, asked, *set));

  std::vector<walk::Polygon> polygons;
  if (entry.file) {
    const std::filesystem::path path = where["file"].file(*entry.file);
    options.loader.reading.note(path);
    polygons = where["file"].blamed([&] { return walk::read_polygons(path).value(); });
  } else {
    polygons = entry.wkt ? where["wkt"].blamed([&] { return walk::parse_polygons(*entry.wkt).value(); })
                         : open_ground(user, *this);
  }
  return made_floor.emplace(
      where.blamed([&] { return walk::Floor::from_polygons(polygons, entry.height, asked).value(); }));
}

walk::Recording read_recorded(const Where& where, const Recorded& entry, const Loader& loader,
                              const std::string& value_column) {
  const std::filesystem::path path = where.file(entry.file);
  loader.reading.note(path);
  walk::RecordingHints hints{.fps = entry.fps, .columns = entry.columns, .value_column = value_column};
  if (entry.unit) hints.unit = metres_in(*entry.unit);
  if (entry.up) hints.y_is_up = entry.up == Up::y;
  walk::Recording recording = where.blamed([&] { return walk::read_recording(path, hints).value(); });
  for (const std::string& note : recording.notes) loader.warn(fmt::format("{}: {}", path.string(), note));
  return recording;
}

void draw_floor(Load& load) {
  if (load.set) return;
  std::vector<walk::Polygon> polygons;
  DVec3 origin;
  if (load.scene.floor) {
    polygons = walk::parse_polygons(load.floor(load.top["floor"]).outline().value()).value();
    origin = to_public(walk::Mesh::of(*load.made_floor).origin);
    walk::shift(polygons, {-origin.x, -origin.y});
  }
  for (const RecordedCrowd& crowd : load.shot.recordings) {
    const walk::Floors& floors = crowd.recording->floors;
    if (!polygons.empty() || floors.versions.empty()) continue;
    polygons = floors.versions[floors.version_at(crowd.recording->start)];
    origin = {crowd.recording->origin.x, crowd.recording->origin.y};
  }
  if (polygons.empty()) return;
  const auto [low, high] = walk::bounds_of(polygons);
  for (const dvec2 corner : {low, high})
    load.extent.add(to_glm(to_world({origin.x + corner.x, origin.y + corner.y, origin.z})));
  const Source model = load.top["floor"].blamed([&] {
    return floor_model(polygons, {.grid_origin = {-std::fmod(origin.x, 1), -std::fmod(origin.y, 1)}}).value();
  });
  load.shot.set_parts.push_back({load.options.loader.bake(model).value(), to_world(origin), {Transform{}}});
}

std::vector<walk::Line> lines_of(const Load& load) {
  std::vector<walk::Line> lines;
  for (const Shape& shape : load.scene.lines)
    lines.push_back({shape.name,
                     load.top["lines"][shape.name].blamed([&] { return walk::parse_line(shape.wkt).value(); }),
                     shape.height});
  return lines;
}

walk::Route route_of(const Where& where, const Walk& walk, const Load& load) {
  using enum walk::Stop::Action;
  walk::Route route{.repeats = walk.repeat};
  for (const Stop& entry : walk.route) {
    const Where at = where["route"].at(route.stops.size());
    const Range seconds = entry.wait.value_or(entry.wander.value_or(entry.queue.value_or(Range{0})));
    walk::Stop& stop = route.stops.emplace_back(walk::Stop{{},
                                                           entry.wait     ? wait
                                                           : entry.wander ? wander
                                                           : entry.queue  ? queue
                                                                          : pass,
                                                           Seconds(seconds.least),
                                                           Seconds(seconds.most)});
    const Names names = names_of(load.scene.areas);
    const std::vector<bool> fits = at.matches("area", entry.area, names);
    for (size_t i = 0; i < names.size(); ++i) {
      if (fits[i]) stop.areas.push_back(load.area(at, names[i]));
    }
  }
  return route;
}

}  // namespace throng::scene
