#include "walk/routing.hpp"

#include "base/archive.hpp"
#include "base/failure.hpp"

namespace throng::walk {
namespace {

/// A field is worked out again once somewhere has become this much slower or quicker.
constexpr float notable_change = 1.25F;

/// Vertices a step, so that routing takes a small share of the time that walking does.
size_t budget_for(size_t people) {
  return std::max<size_t>(3000, people / 32);
}

}  // namespace

Routing::Routing(const Mesh& mesh) : site{mesh}, slopes_(mesh.vertices.size(), 1) {
  for (uint32_t vertex = 0; vertex < slopes_.size() && !mesh.is_level; ++vertex) {
    float rise = 0;
    float area = 0;
    for (const uint32_t triangle : mesh.triangles_at(vertex)) {
      rise += glm::length(slope_of(mesh, triangle)) * mesh.area(triangle);
      area += mesh.area(triangle);
    }
    slopes_[vertex] = 2 / (pace_on(rise / area) + pace_on(-rise / area));
  }
  costs_.slowness = slowness_ = slopes_;
}

uint32_t Routing::goal_of(std::span<const Area> areas, float radius) {
  auto slot = std::ranges::find_if(goals_, [&](const auto& one) { return one && one->is_of(areas, radius); });
  if (slot != goals_.end()) return static_cast<uint32_t>(slot - goals_.begin());
  slot = std::find(goals_.begin(), goals_.end(), nullptr);
  const size_t most = std::min<size_t>(limits::goals, limits::field_bytes / (sizeof(Bearing) * slopes_.size()));
  if (slot == goals_.end() && goals_.size() >= most)
    fail(ErrorCode::over_limit, "this floor can have up to {} goals at once", most);
  auto made = std::make_unique<Goal>(site.mesh, areas, radius);
  if (slot == goals_.end()) slot = goals_.emplace(slot);
  *slot = std::move(made);
  return static_cast<uint32_t>(slot - goals_.begin());
}

void Routing::finish() {
  std::vector<Goal*> lacking;
  for (const std::unique_ptr<Goal>& one : goals_) {
    if (one && one->field.empty()) lacking.emplace_back(one.get())->version = ++fields_made_;
  }
  parallel_for(lacking.size(), [&](size_t i) {
    lacking[i]->field = march(site.mesh, costs_, lacking[i]->starts(site));
    lacking[i]->survey = surveys_;
  });
}

void Routing::keep_only(const std::vector<bool>& is_used) {
  for (uint32_t i = 0; i < goals_.size(); ++i) {
    if (is_used[i]) continue;
    goals_[i].reset();
    if (refresh_ && std::ranges::count(refresh_->goals, i) > 0) refresh_.reset();
  }
}

void Routing::block(const Area& area) {
  // A save works out the fields that are put off, so they must come out the same whenever that is done.
  if (std::ranges::count(site.barriers.all(), area.name, [](const Region& one) { return one.area.name; }) > 0) finish();
  if (site.barriers.set(area)) return barriers_changed();
  // One that moves in every step must not cost every field in every step.
  site.barriers.mark_triangles();
  costs_.cuts = site.barriers.cuts();
  ++surveys_;
}

void Routing::unblock(std::string_view name) {
  site.barriers.remove(name);
  barriers_changed();
}

void Routing::barriers_changed() {
  site.barriers.mark_triangles();
  costs_.cuts = site.barriers.cuts();
  refresh_.reset();
  for (const std::unique_ptr<Goal>& one : goals_) {
    if (one) one->field.clear();
  }
}

void Routing::Refresh::run(const Mesh& mesh) {
  std::call_once(once, [&] {
    while (fields.size() < goals.size()) fields.push_back(march(mesh, costs, starts[fields.size()]));
  });
}

void Routing::survey(float seconds, const Census& census) {
  const Mesh& mesh = site.mesh;
  const float fresh = seconds / (seconds + jam_memory);
  bool has_changed = false;
  for (uint32_t vertex = 0; vertex < slopes_.size(); ++vertex) {
    // Its z is the area of the triangles round the vertex.
    vec3 sum(census.people.empty() ? vec2(0) : census.people[vertex], 1);
    if (sum.x > 0) {
      for (const uint32_t triangle : mesh.triangles_at(vertex)) sum.z += mesh.area(triangle);
    }
    const float held = sum.y / sum.z;
    float& slowness = slowness_[vertex];
    slowness += fresh * (slopes_[vertex] * (1 + crowding_cost * sum.x / sum.z + jam_cost * held * held) - slowness);
    const float known = costs_.slowness[vertex];
    has_changed = has_changed || std::max(slowness, known) > notable_change * std::min(slowness, known);
  }
  if (has_changed) costs_.slowness = slowness_, ++surveys_;
}

void Routing::update(uint32_t step, size_t people, const std::function<Census()>& take_census) {
  finish();
  if (refresh_ && step < refresh_->due) return;
  if (const std::shared_ptr<Refresh> done = std::exchange(refresh_, {})) {
    done->run(site.mesh);
    for (size_t i = 0; i < done->goals.size(); ++i) {
      goals_[done->goals[i]]->field = std::move(done->fields[i]);
      goals_[done->goals[i]]->survey = done->survey;
      goals_[done->goals[i]]->version = ++fields_made_;
    }
  }
  const size_t budget = budget_for(people);
  const auto steps = static_cast<uint32_t>(std::max<size_t>(least_steps_between, slopes_.size() / budget));
  if (people == 0 || step < surveyed_at_ + steps) return;
  const Census census = take_census();
  survey(step_seconds * static_cast<float>(step - surveyed_at_), census);
  surveyed_at_ = step;

  auto refresh = std::make_shared<Refresh>();
  const size_t most = std::max<size_t>(budget * steps / slopes_.size(), 1);
  for (size_t tried = 0; tried < goals_.size() && refresh->goals.size() < most; ++tried) {
    next_goal_ = (next_goal_ + 1) % goals_.size();
    if (!census.goals_in_use[next_goal_] || !has(next_goal_) || goal(next_goal_).survey == surveys_) continue;
    refresh->goals.push_back(next_goal_);
    refresh->starts.push_back(goal(next_goal_).starts(site));
  }
  if (refresh->goals.empty()) return;
  refresh->due = step + steps;
  refresh->survey = surveys_;
  refresh->costs = costs_;
  refresh_ = refresh;
  // A failure here shows again when the fields are due.
  background_.post([&mesh = site.mesh, waiting = std::weak_ptr(refresh)] {
    if (const std::shared_ptr<Refresh> work = waiting.lock()) static_cast<void>(guarded([&] { work->run(mesh); }));
  });
}

void serialise_area(Archive& archive, Area& area) {
  archive(area.name, area.height);
  archive.list(area.polygons,
               [&](Polygon& polygon) { archive.list(polygon, [&](std::vector<DVec2>& ring) { archive(ring); }); });
}

void Routing::serialise(Archive& archive) {
  const auto of_areas = [&](const std::vector<Region>& regions) {
    std::vector<Area> areas;
    for (const Region& region : regions) areas.push_back(region.area);
    archive.list(areas, [&](Area& area) { serialise_area(archive, area); });
    return areas;
  };
  const auto of_field = [&](Field& field) {
    archive(field);
    archive.require(
        field.size() == slopes_.size() && std::ranges::all_of(field, [](Bearing one) { return one.time >= 0; }),
        "a field");
  };
  if (!archive.is_reading()) finish();
  for (const Area& area : of_areas(site.barriers.all())) {
    if (archive.is_reading()) site.barriers.set(area);
  }
  if (archive.is_reading()) barriers_changed();
  archive(slowness_, costs_.slowness, surveys_, surveyed_at_, next_goal_);
  for (const std::vector<float>* all : {&slowness_, &costs_.slowness})
    archive.require(
        all->size() == slopes_.size() && std::ranges::all_of(*all, [](float one) { return one > 0.5F && one < 1e6F; }),
        "a slowness");

  archive.list(goals_, [&](std::unique_ptr<Goal>& one) {
    const std::vector<Area> areas = of_areas(one ? one->regions : std::vector<Region>());
    if (areas.empty()) return;
    float radius = one ? one->radius : 0;
    archive(radius);
    archive.require(radius >= 0 && radius <= limits::floor_side, "a radius");
    if (!one) one = std::make_unique<Goal>(site.mesh, areas, radius);
    archive(one->survey);
    if (archive.is_reading()) one->version = ++fields_made_;
    of_field(one->field);
  });

  bool is_refreshing = refresh_ != nullptr;
  archive(is_refreshing);
  if (!is_refreshing) return;
  if (!refresh_) refresh_ = std::make_shared<Refresh>();
  refresh_->run(site.mesh);
  archive(refresh_->due, refresh_->survey, refresh_->goals);
  archive.list(refresh_->fields, of_field);
  archive.require(refresh_->fields.size() == refresh_->goals.size() &&
                      std::ranges::all_of(refresh_->goals, std::bind_front(&Routing::has, this)),
                  "a goal");
}

}  // namespace throng::walk
