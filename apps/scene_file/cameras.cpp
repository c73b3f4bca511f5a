// Still cameras, paths, and the cameras of a set.
#include <algorithm>

#include "scene_file/scene.hpp"

namespace throng::scene_file {
namespace {

constexpr double usual_fov = 40;
/// The near plane is no further than this share of the smallest member.
constexpr double near_share = 1.0 / 18;

struct Key {
  double time = 0;
  glm::dvec3 eye{};
  glm::dvec3 target{};
  double fov = usual_fov;
  glm::dvec3 up{0, 1, 0};
};

/// A monotone cubic (Fritsch and Butland, 1984), so a camera never swings past a key, as into the ground. It starts and
/// ends at rest.
template <typename Read>
double curve(std::span<const Key> keys, double time, const Read& read) {
  const size_t next = std::ranges::upper_bound(keys, time, {}, &Key::time) - keys.begin();
  if (next == 0 || next == keys.size()) return read(next == 0 ? keys.front() : keys.back());
  const auto span = [&](size_t i) { return keys[i].time - keys[i - 1].time; };
  const auto slope = [&](size_t i) { return (read(keys[i]) - read(keys[i - 1])) / span(i); };
  const auto tangent = [&](size_t i) {
    if (i == 0 || i + 1 == keys.size() || slope(i) * slope(i + 1) <= 0) return 0.0;
    const double before = span(i) + 2 * span(i + 1);
    const double after = 2 * span(i) + span(i + 1);
    return (before + after) / (before / slope(i) + after / slope(i + 1));
  };
  const double t = (time - keys[next - 1].time) / span(next);
  return glm::mix(read(keys[next - 1]), read(keys[next]), t * t * (3 - 2 * t)) +
         span(next) * t * (1 - t) * ((1 - t) * tangent(next - 1) - t * tangent(next));
}

Camera camera_on(std::span<const Key> keys, double time) {
  const auto along = [&](glm::dvec3 Key::*point) {
    glm::dvec3 at{};
    for (int axis = 0; axis < 3; ++axis)
      at[axis] = curve(keys, time, [&](const Key& key) { return (key.*point)[axis]; });
    return to_dvec3(at);
  };
  const double fov = curve(keys, time, [](const Key& key) { return key.fov; });
  return {.eye = along(&Key::eye),
          .target = along(&Key::target),
          .fov_y = static_cast<float>(glm::radians(fov)),
          .up = to_vec3(to_glm(along(&Key::up)))};
}

/// What an entry leaves out is as in `before`.
Key read_key(const Setting& entry, const Key& before) {
  return {before.time, point(entry, "eye", before.eye), point(entry, "target", before.target),
          number(entry, "fov", {1, 170}, before.fov)};
}

std::vector<Key> read_keys(const Setting& entry, const Key& overview) {
  std::vector<Key> keys;
  const auto add = [&](const Setting& where, const Key& key) {
    if (key.eye == key.target) where.reject(R"(its "eye" and "target" are the same point)");
    keys.push_back(key);
  };
  const Key first = read_key(entry, overview);
  for (const Setting& step : entry.items("path")) {
    step.allow_keys({"time", "eye", "target", "fov"});
    Key key = read_key(step, keys.empty() ? first : keys.back());
    key.time = number(step.need("time"), any_time);
    if (!keys.empty() && key.time <= keys.back().time)
      step.need("time").reject(fmt::format("it should come after the time before it, {}", keys.back().time));
    add(step, key);
  }
  if (keys.empty()) add(entry, first);
  return keys;
}

Key overview_of(const Extent& extent, double unit, float aspect) {
  const double radius = std::max(glm::length(extent.size()) / 2, 0.5 * unit);
  const double half_angle = std::atan(std::tan(glm::radians(usual_fov / 2)) * std::min(aspect, 1.0F));
  return {0, extent.centre() + glm::normalize(glm::dvec3(0.3, 0.5, 1)) * radius / std::sin(half_angle),
          extent.centre()};
}

shows::Shot shot_of(const SetCamera& camera, const Set& set) {
  constexpr double reach = 10;  // To its target, in metres.
  std::vector<Key> keys;
  for (const Mat4& in_file : camera.places) {
    const glm::dmat4 place = set.placed(in_file);
    const glm::dvec3 ahead = -glm::normalize(glm::dvec3(place[2]));
    const double time = static_cast<double>(keys.size()) / SetCamera::places_per_second;
    keys.push_back({time, place[3], glm::dvec3(place[3]) + reach * ahead, glm::degrees(camera.fov_y),
                    glm::normalize(glm::dvec3(place[1]))});
  }
  const auto near_plane = static_cast<float>(camera.near_plane * glm::length(set.placed(identity_matrix)[0]));
  return {camera.name, [keys, near_plane](Seconds now) {
            Camera at = camera_on(keys, now.count());
            at.near_plane = near_plane;
            return at;
          }};
}

}  // namespace

Seconds read_cameras(Reading& reading) {
  std::vector<shows::Shot>& shots = reading.scene.shots;
  const auto has = [&](const std::string& name) { return std::ranges::count(shots, name, &shows::Shot::name) > 0; };
  const auto add_path = [&](const std::string& name, const std::vector<Key>& keys) {
    shots.push_back({name, [keys, nearest = static_cast<float>(near_share * reading.smallest)](Seconds now) {
                       Camera camera = camera_on(keys, now.count());
                       if (nearest > 0) camera.near_plane = std::min(camera.near_plane, nearest);
                       return camera;
                     }});
  };
  const std::span<const SetCamera> of_set = reading.set ? reading.set->cameras() : std::span<const SetCamera>();
  std::vector<std::string> names_in_set;
  double end = 0;
  for (const SetCamera& camera : of_set) {
    names_in_set.push_back(camera.name);
    end = std::max(end, static_cast<double>(camera.places.size() - 1) / SetCamera::places_per_second);
  }

  const Key overview = overview_of(reading.extent, reading.largest.unit(), reading.wishes.aspect);
  for (const Setting& entry : reading.scene.settings.items("cameras")) {
    if (entry.is(Kind::text)) {
      const auto found = std::ranges::find(of_set, entry.text(), &SetCamera::name);
      if (found == of_set.end()) entry.reject_name("set camera", entry.text(), names_in_set);
      if (!has(found->name)) shots.push_back(shot_of(*found, *reading.set));
      continue;
    }
    entry.allow_keys({"name", "eye", "target", "fov", "path"});
    const std::string name =
        entry.find("name") != nullptr ? entry.need("name").text() : std::to_string(shots.size() + 1);
    if (has(name)) entry.reject(fmt::format("another camera is named \"{}\"", name));
    const std::vector<Key> keys = read_keys(entry, overview);
    end = std::max(end, keys.back().time);
    add_path(name, keys);
  }
  for (const SetCamera& camera : of_set) {
    if (!has(camera.name)) shots.push_back(shot_of(camera, *reading.set));
  }
  if (!has("overview")) add_path("overview", {overview});
  return Seconds(end);
}

}  // namespace throng::scene_file
