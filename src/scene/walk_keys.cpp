// The keys of a scene file that are about walking.
#include "scene/forms.hpp"
#include "scene/space.hpp"

namespace throng::scene {
namespace {

void floor_keys(Keys<Floor>& key) {
  key("wkt", &Floor::wkt, text);
  key("file", &Floor::file, file_name);
  key("nodes", &Floor::nodes, list_of(name, "it names no node"));
  key("height", &Floor::height, any_length);
  key("max_slope", &Floor::max_slope, Number{1, 60});
  key("step_height", &Floor::step_height, fraction);
  key("headroom", &Floor::headroom, Number{1, 4});
  key("voxel", &Floor::voxel, Number{0.05, 2});
  key("within", &Floor::within, text);
  key("ignore", &Floor::ignore, list_of(name));
  const Floor& floor = key.whole;
  key.check((floor.wkt ? 1 : 0) + (floor.file ? 1 : 0) + (floor.nodes ? 1 : 0) == 1, "",
            R"(it needs one of "wkt", "file" and "nodes")");
  key.check(!floor.nodes || floor.height == 0, "height", "the set's nodes have heights of their own");
  key.check(floor.nodes || floor == Floor{floor.wkt, floor.file, {}, floor.height}, "",
            R"("max_slope", "step_height", "headroom", "voxel", "within" and "ignore" go with "nodes")");
}

void line_keys(Keys<Shape>& key) {
  key("wkt", &Shape::wkt, text, Need::required);
  key("height", &Shape::height, any_length);
}

void area_keys(Keys<Shape>& key) {
  key("wkt", &Shape::wkt, text);
  key("height", &Shape::height, any_length);
  key("nodes", &Shape::nodes, list_of(name));
  key.check(key.whole.wkt.empty() != key.whole.nodes.empty(), "", R"(it needs either "wkt" or "nodes")");
}

template <void (*keys)(Keys<Shape>&)>
void shape(Value& value, Shape& entry) {
  const bool is_plain = value.is_read() ? !value.in.is(Json::Kind::object) : !entry.height && entry.nodes.empty();
  is_plain ? text(value, entry.wkt) : object(keys)(value, entry);
}

void door_velocity(Value& value, DVec2& velocity) {
  if (value.is_read() && value.in.size() != 2) value.where.reject("it should be two numbers, as in [x, y]");
  Number{-100, 100}(value, velocity);
  value.out = {velocity.x, velocity.y};
}

void door_keys(Keys<Door>& key) {
  key("area", &Door::area, name, Need::required);
  key("closes", &Door::closes, any_time);
  key("opens", &Door::opens, any_time);
  key("velocity", &Door::velocity, door_velocity);
  key.check(key.whole.opens.value_or(HUGE_VAL) > key.whole.closes, "opens",
            R"(it should come after "closes". For a door that closes again, add a second entry)");
}

/// `true` is for ever.
void stay(Value& value, Range& seconds) {
  if (value.in.is(Json::Kind::flag) && value.in.flag()) seconds = {HUGE_VAL};
  value.out = true;
  if (seconds != Range{HUGE_VAL}) value.out = {}, any_time(value, seconds);
}

void stop_keys(Keys<Stop>& key) {
  key("area", &Stop::area, list_of(name, "it names no area"), Need::required);
  key("wait", &Stop::wait, stay);
  key("wander", &Stop::wander, stay);
  key("queue", &Stop::queue, any_time);
  key("clip", &Stop::clip, name);
  key("seats", &Stop::seats, object(layout_keys));
  key("count", &Stop::count, Number{1, limits::seats, true});
  key("pick", &Stop::pick, Choice{{"quickest", "any"}});
  const Stop& stop = key.whole;
  key.check(!stop.seats || stop.wait, "seats", R"(they are for people who "wait")");
  key.check(!stop.seats || (stop.seats->kind != Layout::Kind::bowl && !stop.seats->area), "seats",
            R"(they cannot be a bowl, or a scatter over an "area")");
  key.check(stop.count.has_value() == (stop.seats && stop.seats->kind < Layout::Kind::seats), "count",
            R"(it goes with "seats" of a kind that has no places of its own)");
  key.check(!stop.clip || stop.wait || stop.wander, "clip", R"(it is for people who "wait" or "wander")");
  key.check((stop.wait ? 1 : 0) + (stop.wander ? 1 : 0) + (stop.queue ? 1 : 0) <= 1, "",
            R"(give one of "wait", "wander" and "queue")");
}

void stop(Value& value, Stop& entry) {
  const bool is_plain = value.is_read() ? !value.in.is(Json::Kind::object) : entry == Stop{entry.area};
  is_plain ? list_of(name, "it names no area")(value, entry.area) : object(stop_keys)(value, entry);
}

void walk_keys(Keys<Walk>& key) {
  key("route", &Walk::route, list_of(stop));
  key("repeat", &Walk::repeat, flag);
  key("speed", &Walk::speed, Number{0.05, 2.9});
  key("preset", &Walk::preset, Choice{{"measured", "design"}});
  key("arrivals", &Walk::arrivals, file_name);
  key("decimal", &Walk::decimal, Choice{{".", ","}});
  key("rate", &Walk::rate, Number{1e-6, 1e6});
  key("start", &Walk::start, any_time);
  key("delay", &Walk::delay, any_time);
  key("groups", &Walk::groups, Number{1, 8, true});
  key.check(!key.whole.arrivals || !key.whole.rate, "rate", R"(the "arrivals" have times of their own)");
}

void recording_keys(Keys<Recorded>& key) {
  key("file", &Recorded::file, file_name, Need::required);
  key("fps", &Recorded::fps, Number{0.001, 1e6});
  key("unit", &Recorded::unit, Choice{Names(unit_names.begin(), unit_names.end())});
  key("up", &Recorded::up, Choice{{"y", "z"}});
  key("columns", &Recorded::columns, text);
}

}  // namespace

void whole_recording(Value& value, Recorded& recording) {
  const bool is_plain = value.is_read() ? !value.in.is(Json::Kind::object) : recording == Recorded{recording.file};
  is_plain ? file_name(value, recording.file) : object(recording_keys)(value, recording);
}

void whole_walk(Value& value, Walk& walk) {
  object(walk_keys)(value, walk);
}

void site_keys(Keys<Scene>& key) {
  key("floor", &Scene::floor, object(floor_keys));
  key("areas", &Scene::areas, keyed_by(&Shape::name, shape<area_keys>));
  key("lines", &Scene::lines, keyed_by(&Shape::name, shape<line_keys>));
  key("doors", &Scene::doors, list_of(object(door_keys)));
  key.check(key.whole.doors.size() <= limits::barriers, "doors",
            fmt::format("there may be up to {}", limits::barriers));
}

}  // namespace throng::scene
